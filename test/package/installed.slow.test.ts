import { execFile } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { scratch } from '../support/scratch.js';

const run = promisify(execFile);
const example = (name) => `node_modules/quadrille/examples/people/${name}`;

async function packed() {
  const folder = scratch()();
  await run('npm', ['pack', '--pack-destination', folder]);
  return resolve(folder, readdirSync(folder)[0]);
}

const program = `
import { importVirtualGraph, type JobResult, QuadrilleError, toQuadrilleError } from 'quadrille';
class OwnError extends QuadrilleError {}
const own: unknown = new OwnError('own-code', 'A program may have codes of its own.');
if (!(own instanceof QuadrilleError && own.code === 'own-code' && toQuadrilleError(own).code === 'own-code')) throw own;
const result: JobResult = await importVirtualGraph('people.ttl', ${JSON.stringify([example('people.sms'), example('people.csv')])});
console.log(result.triples);
`;

test.each([
  ['npm pack', packed],
  ['a git URL', () => `git+${pathToFileURL(process.cwd())}`],
])('installed from %s, the command and the typed library run the example', async (_, source) => {
  const cwd = scratch({ 'package.json': '{ "type": "module" }', 'main.ts': program })();
  await run('npm', ['install', '--prefer-offline', await source(), '@types/node@20'], { cwd });

  const quadrille = (...args) => run(resolve(cwd, 'node_modules/.bin/quadrille'), args, { cwd });
  await quadrille(
    'virtual',
    'import',
    '-g',
    'urn:example:people',
    'local',
    example('people.sms'),
    example('people.csv'),
  );
  expect((await quadrille('query', 'local', example('cities.rq'), '-f', 'csv')).stdout).toContain('London,2');

  const tsc = resolve('node_modules/typescript/bin/tsc');
  await run(process.execPath, [tsc, '--strict', '--module', 'nodenext', '--types', 'node', 'main.ts'], { cwd });
  expect((await run(process.execPath, ['main.js'], { cwd })).stdout).toBe('25\n');
});
