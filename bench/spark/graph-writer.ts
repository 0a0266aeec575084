import { rmSync } from 'node:fs';
import { openLocalEngine } from '../../src/compute/local-engine.js';
import { duckdb } from '../../src/sql/duckdb-dialect.js';
import type { Contender } from '../harness/compare.js';
import { runFolder } from '../harness/quadrille.js';
import { timeProcess } from '../harness/time-process.js';

const digests = new Set<string>();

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
      if (digests.add(row?.digest as string).size > 1) throw new Error(`${name} wrote another graph.`);
      return { ...timing, triples: Number(row?.n) };
    },
  };
}
