import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { cancelJob, jobStatus, listJobs, resumeJob, runWorkflow } from '../../src/index.js';
import { scratch } from '../support/scratch.js';

const triple = (value) => `<urn:s> <urn:p> "${value}" .\n`;

/** A run whose first step has read "old" from a source that it cannot watch, and whose second has failed. */
async function failedRun(options = {}) {
  const path = scratch({
    'w.yaml': `steps:
  fetched: { run: module, path: fetch.mjs }
  shards: { run: parse, from: fetched, inputs: more.nt, partitions: 1 }
  compiled: { run: compile, from: shards }
  loaded: { run: load, from: compiled, target: out.nq, remove-all: true }`,
    'fetch.mjs': `import { copyFileSync } from 'node:fs';
      export default ({ output }) => copyFileSync(new URL('source.txt', import.meta.url), output + '/a.nt');`,
    'source.txt': triple('old'),
    'more.nt': 'nonsense\n',
  });
  const home = path('home');
  const error = await runWorkflow(path('w.yaml'), { home, ...options }).catch((thrown) => thrown);
  const [{ name }] = await listJobs({ home });
  writeFileSync(path('source.txt'), triple('new'));
  const mend = () => writeFileSync(path('more.nt'), '');
  return { file: path('w.yaml'), home, name, error, mend, loaded: () => readFileSync(path('out.nq'), 'utf8') };
}

test('a rerun after a failure reads again what cannot be seen to change, and supersedes the job', async () => {
  const { file, home, name, mend, loaded } = await failedRun();
  mend();
  await runWorkflow(file, { home });
  expect(loaded()).toBe(triple('new'));
  await expect(resumeJob(name, { home })).rejects.toMatchObject({ code: 'superseded' });
});

test('a resume goes on with what the job had read, however often it fails', async () => {
  const { file, home, name, error, mend, loaded } = await failedRun({ redo: ['fetched'] });
  expect(error.hint).toContain(`quadrille job resume ${name}`);
  await expect(resumeJob(name, { home })).rejects.toMatchObject({ code: 'data-error' });
  expect(await jobStatus(name, { home })).toMatchObject({ resumable: true, runs: [{ mapping: 'fetched' }] });
  mend();
  expect(await resumeJob(name, { home })).toMatchObject({ job: name, triples: 1 });
  expect(loaded()).toBe(triple('old'));
  await runWorkflow(file, { home });
  expect(loaded()).toBe(triple('new'));
});

test('a failed run can be given up', async () => {
  const { home, name } = await failedRun();
  await cancelJob(name, { home });
  expect(await jobStatus(name, { home })).toMatchObject({ state: 'cancelled', resumable: false });
});

test.each(['mapped', 'loaded'])(
  'skolem IRIs that %s mints stay when rows, pieces and files are added',
  async (step) => {
    const path = scratch({
      'w.yaml': `steps:
  pieces: { run: split, inputs: '*.csv', records: 2 }
  mapped: { run: materialize, from: pieces, graph: m.sms, partitions: 1, skolemize: ${step === 'mapped'} }
  compiled: { run: compile, from: mapped }
  loaded: { run: load, from: compiled, target: out.nq, remove-all: true, skolemize: ${step === 'loaded'} }`,
      'm.sms': 'MAPPING FROM CSV TO { [] <urn:id> ?id } WHERE {}',
      'b.csv': 'id\n1\n2\n',
    });
    const run = () =>
      runWorkflow(path('w.yaml')).then(() => readFileSync(path('out.nq'), 'utf8').match(/^<urn:quadrille:genid:.*/gm));
    const before = await run();
    writeFileSync(path('a.csv'), 'id\n3\n');
    writeFileSync(path('b.csv'), 'id\n4\n2\n1\n');
    const after = await run();
    expect([before.length, after.length]).toEqual([2, 4]);
    expect(after).toEqual(expect.arrayContaining(before));
  },
);
