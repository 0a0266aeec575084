import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { beforeAll, describe, expect, test } from 'vitest';
import { importVirtualGraph } from '../../src/index.js';
import { cliCommand } from '../support/cli.js';
import { scratch } from '../support/scratch.js';

const rows = 5000;
const path = scratch({
  'a.csv': `id\n${Array.from({ length: rows }, (_, at) => `${at}\n`).join('')}`,
  'a.sms': 'MAPPING <urn:m> FROM CSV {} TO { ?s <http://e/id> ?id } WHERE { BIND(template("http://e/{id}") AS ?s) }',
});

const shell = (line: string) =>
  spawnSync('bash', ['-o', 'pipefail', '-c', line, 'bash', ...cliCommand], { cwd: path(), encoding: 'utf8' });

const large = ['virtual import - a.sms a.csv', "query local 'SELECT * { ?s ?p ?o }'"];

beforeAll(() => importVirtualGraph('local', [path('a.sms'), path('a.csv')]));

describe.runIf(process.platform === 'linux')('standard output', () => {
  test.each([
    ...large,
    'export local -',
    'pipe @download local @write -',
    'mapping generate a.csv',
    'job list --json',
    '--help',
  ])('on a full device fails %s', (command) => {
    const { status, stderr } = shell(`"$@" ${command} > /dev/full`);
    expect(stderr).toMatch(/(^|\n)error: Standard output could not be written whole \(ENOSPC.*\nhint: .*\n$/);
    expect(stderr.match(/^error/gm)).toHaveLength(1);
    expect(status).toBe(1);
  });

  test.each(large)('that takes only part of a write fails %s', (command) => {
    // The job's own files stay far below the limit.
    const { status, stderr } = shell(`truncate -s 99999K cut; ulimit -f 100000; "$@" ${command} >> cut`);
    expect(stderr).toContain('Standard output could not be written whole (EFBIG');
    expect(status).toBe(1);
  });

  test.each(large)('may be closed early by the reader of %s', (command) => {
    const { status, stderr } = shell(`"$@" ${command} | head -c 1`);
    expect(stderr).not.toMatch(/error/i);
    expect(status).toBe(0);
  });

  test('in a file is whole, and a result that is lost on standard error fails', () => {
    expect(shell(`"$@" ${large[0]} --json > whole.nq 2> /dev/full`).status).toBe(1);
    expect(readFileSync(path('whole.nq'), 'utf8').split('\n')).toHaveLength(rows + 1);
  });
});
