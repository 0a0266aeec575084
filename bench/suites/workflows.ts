import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { workloadFiles } from '../csv/workload-files.js';
import { type Contender, compare } from '../harness/compare.js';
import { quadrille } from '../harness/quadrille.js';
import { runFolder, type Suite } from '../harness/suite.js';
import { timeProcess } from '../harness/time-process.js';

const countWithN3 = `
let triples = 0;
require('fs').createReadStream(process.argv[1]).pipe(new (require('n3').StreamParser)())
  .on('data', () => triples++).on('end', () => console.log(triples));`;

/** `parse` and `compile` of N-Triples, against an n3 stream that only parses, and the size of the result. */
export const suite: Suite = async (options) => {
  const { csv, sms } = await workloadFiles('typed', Math.round(1e6 * options.scale));
  const input = csv.replace(/csv$/, 'nt');
  const [node = '', ...cli] = quadrille;
  if (!existsSync(input)) execFileSync(node, [...cli, 'virtual', 'import', input, sms, csv]);
  const file = join(runFolder, 'load.yaml');
  writeFileSync(
    file,
    JSON.stringify({
      steps: { shards: { run: 'parse', inputs: input }, compiled: { run: 'compile', from: 'shards' } },
    }),
  );
  const work = join(runFolder, 'load.work');

  const ours = (name: string, ...flags: string[]): Contender => ({
    name,
    async run() {
      rmSync(work, { recursive: true, force: true });
      const timing = await timeProcess([...quadrille, 'run', file, '--json', ...flags]);
      return { ...timing, triples: JSON.parse(timing.stdout).triples };
    },
  });
  const n3: Contender = {
    name: 'n3',
    async run() {
      const timing = await timeProcess([node, '-e', countWithN3, input]);
      return { ...timing, triples: Number(timing.stdout) };
    },
  };
  await compare('parse and compile', [ours('Quadrille'), ours('512MB', '--memory-limit', '512MB'), n3], {
    ...options,
    warmUp: false,
  });

  const quads = join(work, 'compiled', 'quads');
  const [bytes, source] = [
    readdirSync(quads).reduce((sum, name) => sum + statSync(join(quads, name)).size, 0),
    statSync(input).size,
  ];
  console.log(
    `Partitions: ${(bytes / 1e6).toFixed(1)} MB, 1/${Math.round(source / bytes)} of the ${Math.round(source / 1e6)} MB of N-Triples`,
  );
};
