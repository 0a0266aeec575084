import { execFile } from 'node:child_process';
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { beforeAll, describe, expect, test } from 'vitest';
import * as library from '../../src/index.js';
import { scratch } from '../support/scratch.js';

const run = promisify(execFile);
const read = (page) => readFileSync(page, 'utf8');
const pages = [
  'README.md',
  'CONTRIBUTING.md',
  ...readdirSync('docs', { recursive: true }).map((name) => `docs/${name}`),
].filter((name) => name.endsWith('.md'));
const blocks = (page, language) =>
  [...read(page).matchAll(new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\``, 'gms'))].map(([, code]) => code);

/** A folder like the checkout, in which `quadrille` is the built command and the built library. */
const build = resolve(`.cache/docs-test-${process.pid}`);
function checkout() {
  const path = scratch({ 'bin/quadrille': `#!/bin/sh\nexec "${process.execPath}" "${build}/cli.js" "$@"\n` });
  chmodSync(path('bin/quadrille'), 0o755);
  symlinkSync(resolve('examples'), path('examples'));
  return {
    cwd: path(),
    env: { ...process.env, PATH: `${path('bin')}:${process.env.PATH}`, QUADRILLE_HOME: path('home') },
  };
}
beforeAll(async () => {
  await run(process.execPath, ['--import', 'tsx', 'scripts/build.ts', build]);
  return () => rmSync(build, { recursive: true });
});

describe('the manual', () => {
  test.each(['README.md', 'docs/commands.md'])('the commands of %s that use the example run', async (page) => {
    const scripts = blocks(page, 'sh').filter(
      (script) => script.startsWith('quadrille') && script.includes('examples/'),
    );
    expect(scripts).not.toEqual([]);
    const { stdout } = await run('sh', ['-ec', scripts.join('')], checkout());
    expect(stdout).toContain('London');
  });

  test("the library page's program runs, and its functions exist", async () => {
    const [program] = blocks('docs/library.md', 'js');
    const code = program.replace("'quadrille'", JSON.stringify(`${build}/index.js`));
    expect((await run(process.execPath, ['--input-type=module', '-e', code], checkout())).stdout).toContain(
      '25 triples from 4 rows',
    );
    const table = read('docs/library.md')
      .split(/^\| Area /m)[1]
      .split('\n\n')[0];
    for (const [, name] of table.matchAll(/`(\w+)`/g)) expect(Object.keys(library)).toContain(name);
  });

  test('every command and flag that it shows exists', async () => {
    const flagsByCommand = new Map();
    for (const [, line] of pages.flatMap((page) => [...read(page).matchAll(/^quadrille ([a-z].*)/gm)])) {
      const [command] = /^(?:(?:virtual|data-source|target|job|cache|mapping)[ -]\w+|\w+)/.exec(line);
      flagsByCommand.set(command, [
        ...(flagsByCommand.get(command) ?? []),
        ...(line.match(/(?<=[ []) ?--[a-z][a-z-]+/g) ?? []),
      ]);
    }
    for (const [command, flags] of flagsByCommand) {
      const { stdout } = await run('sh', ['-c', `quadrille ${command} --help`], checkout());
      expect(stdout).toMatch(new RegExp(`^Usage: quadrille ${command.replaceAll('-', '[ -]')} `));
      for (const flag of flags) expect(stdout, command).toContain(flag.trim());
    }
  });

  test.each(pages)('the links of %s lead somewhere', (page) => {
    const links = [
      ...read(page)
        .replace(/```.*?```|`[^`\n]*`/gs, '')
        .matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g),
    ];
    const broken = links.filter(([, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page;
      if (!existsSync(target) || !anchor) return !existsSync(target);
      const headings = [...read(target).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
        title
          .toLowerCase()
          .replace(/[^\w -]/g, '')
          .replaceAll(' ', '-'),
      );
      return !headings.includes(anchor);
    });
    expect(broken.map(([link]) => link)).toEqual([]);
  });
});
