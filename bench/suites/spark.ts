import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'dot-properties';
import { installSpark, sparkEnvironment, sparkScript, startConnect } from '../../test/services/spark.js';
import type { Workload } from '../csv/workload.js';
import { type WorkloadFiles, workloadFiles } from '../csv/workload-files.js';
import { workloads } from '../csv/workloads.js';
import { type Contender, compare } from '../harness/compare.js';
import { quadrille } from '../harness/quadrille.js';
import { runFolder, type Suite } from '../harness/suite.js';
import { graphWriter } from '../spark/graph-writer.js';
import { rowLoopProgram, sparkSqlProgram } from '../spark/rivals.js';

/** Thirty million triples. */
const fullRows = 3_030_304;
const driverMemory = '1g';
const conf = { 'spark.ui.enabled': 'false', 'spark.log.level': 'WARN' };

/** CSV to N-Triples on Spark with a 1 GB driver: against Spark programs for the same graph, and through the client. */
export const suite: Suite = async (options) => {
  await installSpark();
  const rows = Math.max(10, Math.round(fullRows * options.scale));
  const large = await workloadFiles('typed', rows);
  const staging = join(runFolder, 'staging');
  mkdirSync(staging);
  const env = { ...process.env, ...sparkEnvironment() };
  const once = { ...options, warmUp: false };

  const ours = (name: string, properties: Record<string, string>, { csv, sms }: WorkloadFiles): Contender => {
    const [compute, output] = [join(runFolder, `${name}.properties`), join(runFolder, 'quadrille.nt')];
    writeFileSync(compute, stringify(properties, { lineWidth: -1 }));
    return graphWriter(name, [...quadrille, 'virtual', 'import', '--compute', compute, output, sms, csv], output, env);
  };

  if (options.wants('submit')) {
    const settings = { ...conf, 'spark.master': 'local[*]', 'spark.driver.memory': driverMemory };
    const flags = Object.entries(settings).flatMap((pair) => ['--conf', pair.join('=')]);
    const { csv, write } = large;
    const output = join(runFolder, 'parts');
    const rival = (name: string, script: string): Contender =>
      graphWriter(name, [sparkScript('spark-submit'), ...flags, script, csv, output], output, env);
    const contenders = [
      ours('Quadrille', { ...settings, 'spark.staging.dir': staging }, large),
      rival('Spark SQL', write('sql.py', sparkSqlProgram(workloads.typed as Workload))),
      rival('PySpark row loop', write('loop.py', rowLoopProgram(workloads.typed as Workload))),
    ];
    await compare(`spark-submit, start-up included: ${rows} rows`, contenders, once);
  }

  if (!options.wants('small') && !options.wants('client')) return;
  const server = await startConnect({ master: 'local[*]', driverMemory, conf });
  const direct = { 'spark.remote': server.remote };
  try {
    if (options.wants('small')) {
      const small = await workloadFiles('typed', 10);
      const contenders = [
        ours('With staging storage', { ...direct, 'spark.staging.dir': staging }, small),
        ours('Without', direct, small),
      ];
      const title = 'Spark Connect, on a server that already runs: 10 rows';
      await compare(title, contenders, { ...options, rounds: Math.max(5, options.rounds) });
    }
    if (options.wants('client')) {
      const title = `Spark Connect with no shared storage, where the peak is the client's: ${rows} rows`;
      await compare(title, [ours('Quadrille', direct, large)], once);
    }
  } finally {
    await server.stop();
  }
};
