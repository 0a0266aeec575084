import { rmSync } from 'node:fs';
import { openLocalEngine } from '../../src/compute/open-engine.js';
import { duckdb } from '../../src/relation/duckdb-dialect.js';
import type { Contender } from '../harness/compare.js';
import { runFolder } from '../harness/suite.js';
import { timeProcess } from '../harness/time-process.js';

/** By the number of triples, which `compare` checks. */
const digests = new Map<string, string>();

/** A whole process that writes N-Triples to `output`, a file or a folder of parts. All must write the same lines. */
export function graphWriter(
  name: string,
  command: readonly string[],
  output: string,
  env: NodeJS.ProcessEnv,
): Contender {
  return {
    name,
    async run() {
      const timing = await timeProcess(command, { env, cwd: runFolder });
      const files = duckdb.text(output.endsWith('.nt') ? output : `${output}/part-*`);
      const engine = await openLocalEngine({ workDir: runFolder });
      const lines = `read_csv(${files}, columns = {line: 'VARCHAR'}, delim = '\x01', quote = '', header = false, auto_detect = false)`;
      const [row] = await engine
        .query(`SELECT count(*) AS n, sum(hash(line)) AS digest FROM ${lines}`)
        .finally(() => engine.close());
      rmSync(output, { recursive: true });
      const { n, digest } = row as { n: string; digest: string };
      if (digest !== (digests.get(n) ?? digest)) throw new Error(`${name} wrote another graph.`);
      digests.set(n, digest);
      return { ...timing, triples: Number(n) };
    },
  };
}
