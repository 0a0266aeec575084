import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { scratch } from '../support/scratch.js';

const node = (...args: string[]) => promisify(execFile)(process.execPath, args);

test('the bundle has the program of the threads that check a large file of RDF lines', async () => {
  mkdirSync('.cache', { recursive: true });
  const build = mkdtempSync('.cache/build-');
  onTestFinished(() => rmSync(build, { recursive: true }));
  await node('--import', 'tsx', 'scripts/build.ts', build);
  const line = '<e:s> <e:p> "a long enough text, so that few lines fill a thread" .\n';
  const input = scratch({ 'a.nt': line.repeat(520_000) })('a.nt');
  expect((await node(join(build, 'cli.js'), 'pipe', '@read', input, '@unique', '@write', '-')).stdout).toBe(line);
});
