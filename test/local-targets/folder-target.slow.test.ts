import { execFileSync } from 'node:child_process';
import {
  chmodSync,
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { gunzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { exportTarget, pipe } from '../../src/index.js';
import { table } from '../../src/relation/build.js';
import { quadColumns } from '../../src/relation/quads/quads.js';
import { folderTarget } from '../../src/writeback/folder/folder-target.js';
import { isOutputName } from '../../src/writeback/kinds.js';
import { fuseki, fusekiJar } from '../services/fuseki.js';
import { oxigraph, oxigraphProgram } from '../services/oxigraph.js';
import { available } from '../services/service.js';
import { runCli } from '../support/cli.js';
import { expectSameGraph, sortedLines } from '../support/graphs.js';
import { asLines, quadsOf, testEngine } from '../support/quads.js';
import { scratch } from '../support/scratch.js';

const engine = await testEngine();
const oldLine = '<urn:a> <urn:p> "old" .';
const newLine = '<urn:a> <urn:p> "new" .';
const replace = { removeAll: true };

const manifestOf = (folder: string) => JSON.parse(readFileSync(join(folder, 'manifest.json'), 'utf8'));
const partsOf = (folder: string): string[] => manifestOf(folder).parts.map(({ name }) => join(folder, name));
const textsOf = (folder: string) => partsOf(folder).map((part) => gunzipSync(readFileSync(part)).toString());
const linesIn = (folder: string) => sortedLines(textsOf(folder).join(''));
const hiddenIn = (folder: string) => readdirSync(folder).filter((name) => name.startsWith('.'));

/** `out` holds the stored sample of version 1. */
function withOldFolder(files = {}) {
  const path = scratch({ 'new.nt': newLine, 'none.nt': '', ...files });
  cpSync(new URL('../fixtures/stored/folder-v1', import.meta.url), path('out'), { recursive: true });
  const write = (options = {}, input = 'new.nt', to = 'out/') =>
    pipe(['@read', path(input), '@write', path(to)], options);
  return { path, write };
}

function writeQuads(
  folder: string,
  quads,
  { maxBytes = 1 << 20, signal = new AbortController().signal, ...more } = {},
) {
  const write = { mode: 'replace', graphs: [], owner: '', allowShrink: false };
  return folderTarget(folder, maxBytes).write({ job: { signal, emit() {} }, engine, quads, write, ...more } as never);
}

/** A list, nodes that only a blank graph links, many small groups, and text that looks like a label. */
const linked = [
  ...Array.from({ length: 40 }, (_, n) => [`_:list${n}`, '<urn:next>', `_:list${n + 1}`]),
  ...Array.from({ length: 41 }, (_, n) => [`_:list${n}`, '<urn:name>', `"list${n}"`]),
  ...Array.from({ length: 5 }, (_, n) => [
    [`_:in${n}`, '<urn:p>', '<urn:o>', '_:graph'],
    [`_:in${n}`, '<urn:name>', `"in${n}"`],
  ]).flat(),
  ['_:graph', '<urn:name>', '"graph"'],
  ...Array.from({ length: 300 }, (_, n) => [
    [`<urn:s${n}>`, '<urn:has>', `_:own${n}`, '<urn:g>'],
    [`_:own${n}`, '<urn:name>', `"own${n}"`],
    [`<urn:s${n}>`, '<urn:says>', '"é, \\"_:own1\\"\\n"@fr'],
  ]).flat(),
];

/** With each blank node under the name that the data gives it. Fails where a loader has made two nodes of one. */
function byName(lines: string[]) {
  const names = new Map(
    lines.map((line) => line.split(' ')).flatMap(([s, p, o]) => (p === '<urn:name>' ? [[s, o]] : [])),
  );
  return lines.map((line) => line.replace(/(?<=^| )_:\S+/g, (label) => names.get(label) ?? 'unnamed')).sort();
}

describe('parts', () => {
  test('import, export and pipe write a folder', async () => {
    const mapping = (body: string) => `MAPPING FROM CSV {} TO { ${body} } WHERE { BIND(template("urn:{id}") AS ?s) }`;
    const path = scratch({
      'a.csv': 'id,name\n1,Ann\n2,Bo\n',
      'ground.sms': mapping('?s <urn:name> ?name'),
      'blank.sms': mapping('?s a <urn:C> ; <urn:has> [ <urn:name> ?name ]'),
    });
    for (const name of ['ground', 'blank']) {
      const run = await runCli(['virtual', 'import', `${name}/`, `${name}.sms`, 'a.csv'], { cwd: path() });
      expect(run.status, run.stderr).toBe(0);
    }
    expect(linesIn(path('ground'))).toEqual(['<urn:1> <urn:name> "Ann" .', '<urn:2> <urn:name> "Bo" .']);
    const wanted = ['Ann', 'Bo']
      .map((name, n) => `<urn:${n + 1}> a <urn:C> ; <urn:has> [ <urn:name> "${name}" ] .`)
      .join('\n');
    await pipe(['@read', ...partsOf(path('blank')), '@upload', 'local', '@write', path('piped/')]);
    await exportTarget('local', path("it's {i} exported/"));
    for (const folder of ['blank', 'piped', "it's {i} exported"].map(path)) {
      expect(textsOf(folder)).not.toContain('');
      expectSameGraph(textsOf(folder).join(''), wanted);
      expect(manifestOf(folder)).toEqual({
        format: 'quadrille-parts',
        version: 1,
        quads: 6,
        parts: readdirSync(folder)
          .filter((name) => name !== 'manifest.json')
          .map((name) => ({ name, bytes: statSync(join(folder, name)).size })),
      });
    }
  });

  test('an address that ends in a slash is no folder', () => {
    const names = ['out/', '../a:b/', 'http://localhost/ds/', 'localhost:7200/', 's3://bucket/out/', 'out'];
    expect(names.filter(isOutputName)).toEqual(['out/', '../a:b/']);
  });

  test('a part is closed within a batch of its bound', async () => {
    await engine.run(
      `CREATE TABLE many AS SELECT '<urn:' || md5(range::VARCHAR) || '>' s, '<urn:p>' p, '<urn:o>' o, '' g FROM range(250000)`,
    );
    const folder = scratch()('out');
    await writeQuads(folder, { relation: table('many', quadColumns) });
    const sizes = partsOf(folder).map((part) => statSync(part).size);
    expect(sizes.length).toBeGreaterThan(3);
    expect(Math.max(...sizes)).toBeLessThanOrEqual((1 << 20) + 2048 * 64);
    expect([linesIn(folder).length, new Set(linesIn(folder)).size]).toEqual([250_000, 250_000]);
  });

  test('no blank node is in two parts, however many there are', async () => {
    const folder = scratch()('out');
    await writeQuads(folder, quadsOf(engine, linked), { maxBytes: 128 });
    const labels = textsOf(folder).flatMap((text) => [...new Set(text.match(/(?<=^| )_:\S+/gm))]);
    expect(partsOf(folder).length).toBeGreaterThan(100);
    expect([labels.length, new Set(labels).size]).toEqual([347, 347]);
    expect(linesIn(folder)).toEqual(asLines(linked));
  });

  test('a part stays one file where the engine writes it in several goes', async () => {
    await engine.run(
      `CREATE TABLE wide AS SELECT '_:b' || range % 1000 s, '<urn:p>' p, '"' || range || '"' o, '' g FROM range(1200000)`,
    );
    const folder = scratch()('out');
    await writeQuads(folder, { relation: table('wide', quadColumns) }, { maxBytes: 8 << 20 });
    const subjects = textsOf(folder).map((text) => text.match(/^\S+/gm) ?? []);
    expect(subjects.length).toBeGreaterThan(2);
    expect([subjects.flat().length, subjects.flatMap((part) => [...new Set(part)]).length]).toEqual([1_200_000, 1000]);
  });
});

describe('the write promise', () => {
  test('parts are replaced only on request, and by nothing only on a second', async () => {
    const { path, write } = withOldFolder();
    await expect(write()).rejects.toMatchObject({ code: 'file-exists' });
    await expect(write(replace, 'none.nt')).rejects.toMatchObject({ code: 'empty-replace' });
    expect(linesIn(path('out'))).toEqual([oldLine]);
    expect(await write(replace)).toMatchObject({ triples: 1, removed: null });
    expect(linesIn(path('out'))).toEqual([newLine]);
    await write({ ...replace, allowShrink: true }, 'none.nt');
    expect([readdirSync(path('out')), hiddenIn(path())]).toEqual([['manifest.json'], []]);
  });

  test('an empty folder is filled, through a link, and keeps its permissions', async () => {
    const { path, write } = withOldFolder();
    mkdirSync(path('real'));
    chmodSync(path('real'), 0o710);
    symlinkSync('real', path('link'));
    for (const options of [{}, replace]) await write(options, 'new.nt', 'link/');
    expect([lstatSync(path('link')).isSymbolicLink(), statSync(path('real')).mode & 0o777]).toEqual([true, 0o710]);
    expect(linesIn(path('real'))).toEqual([newLine]);
  });

  test.each([
    ['notes.txt', 'mine', 'foreign-folder'],
    ['part-00001.nq.gz', 'mine', 'foreign-folder'],
    ['part-00000.nq.gz', 'mine', 'foreign-folder'],
    ['manifest.json', '{"version":3}', 'foreign-folder'],
    ['manifest.json', '{"format":"quadrille-parts","version":2}', 'newer-format'],
  ])('a folder is refused whose %s holds %s', async (name, text, code) => {
    const { path, write } = withOldFolder();
    writeFileSync(path(`out/${name}`), text);
    await expect(write(replace)).rejects.toMatchObject({ code });
    expect(readFileSync(path(`out/${name}`), 'utf8')).toBe(text);
  });

  test('an input and a file are refused', async () => {
    const { path, write } = withOldFolder();
    await expect(write(replace, 'out/*.nq.gz')).rejects.toMatchObject({ code: 'target-is-input' });
    await expect(write(replace, 'new.nt', 'none.nt/')).rejects.toMatchObject({ code: 'not-a-target' });
    expect(linesIn(path('out'))).toEqual([oldLine]);
  });

  test('a failure, a cancel or a file that arrives meanwhile leaves the old folder', async () => {
    const { path, write } = withOldFolder({ 'bad.nt': `${newLine}\n<urn:a> broken\n` });
    await expect(write(replace, 'bad.nt')).rejects.toThrow();
    const [cancel, quads] = [new AbortController(), quadsOf(engine, linked.slice(0, 1))];
    const cancelled = { signal: cancel.signal, onceRead: () => cancel.abort() };
    await expect(writeQuads(path('out'), quads, cancelled)).rejects.toMatchObject({ name: 'AbortError' });
    const arriving = { maxBytes: 1 << 20, onceRead: () => writeFileSync(path('out/mine'), '') };
    await expect(writeQuads(path('out'), quads, arriving)).rejects.toMatchObject({ code: 'foreign-folder' });
    expect([linesIn(path('out')), existsSync(path('out/mine')), hiddenIn(path())]).toEqual([[oldLine], true, []]);
  });

  test.each([
    ['before the renames', 'to.endsWith(".part.old")', true],
    ['between the renames', 'from.endsWith(".part") && to.endsWith("out")', false],
  ])('a kill %s loses nothing', async (_, when, isInPlace) => {
    const { path, write } = withOldFolder({
      'kill.mjs': `import fs from 'node:fs';
        import { syncBuiltinESMExports } from 'node:module';
        const { renameSync } = fs;
        fs.renameSync = (from, to) => (${when} ? process.kill(process.pid, 'SIGKILL') : renameSync(from, to));
        syncBuiltinESMExports();`,
    });
    const env = { ...process.env, NODE_OPTIONS: `--import ${pathToFileURL(path('kill.mjs'))}` };
    const { status } = await runCli(['pipe', '@read', 'new.nt', '@write', 'out/', '--remove-all'], {
      cwd: path(),
      env,
    });
    expect([status, existsSync(path('out'))]).toEqual([null, isInPlace]);
    await expect(write()).rejects.toMatchObject({ code: 'file-exists' });
    expect(linesIn(path('out'))).toEqual([oldLine]);
  });
});

const run = (program: string, ...args: string[]) => execFileSync(program, args, { encoding: 'utf8', stdio: 'pipe' });
const loaders = [
  {
    service: oxigraph,
    load(db: string, parts: string[]) {
      run(oxigraphProgram(), 'load', '--location', db, '--file', ...parts);
      return run(oxigraphProgram(), 'dump', '--location', db, '--format', 'nq');
    },
  },
  {
    service: fuseki,
    load(db: string, parts: string[]) {
      run('java', '-cp', fusekiJar(), 'tdb2.tdbloader', '--loc', db, ...parts);
      return run('java', '-cp', fusekiJar(), 'tdb2.tdbdump', '--loc', db);
    },
  },
];

for (const { service, load } of loaders) {
  test.runIf(await available(service))(`the loader of ${service.name} gives the same graph`, async () => {
    const path = scratch();
    await writeQuads(path('out'), quadsOf(engine, linked), { maxBytes: 4096 });
    expect(partsOf(path('out')).length).toBeGreaterThan(4);
    expect(byName(sortedLines(load(path('db'), partsOf(path('out')))))).toEqual(byName(asLines(linked)));
  });
}
