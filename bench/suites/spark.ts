import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { installSpark, sparkEnvironment, sparkScript, startConnect } from '../../test/services/spark.js';
import type { Workload } from '../csv/workload.js';
import { workloadFiles } from '../csv/workload-files.js';
import { workloads } from '../csv/workloads.js';
import { type Contender, compare } from '../harness/compare.js';
import { quadrille, runFolder } from '../harness/quadrille.js';
import type { Suite } from '../harness/suite.js';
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
  const { csv, sms, write } = await workloadFiles('typed', rows);
  const env = { ...process.env, ...sparkEnvironment() };
  const once = { ...options, warmUp: false };

  const ours = (properties: Readonly<Record<string, string>>): Contender => {
    const [compute, output] = [join(runFolder, 'compute.properties'), join(runFolder, 'quadrille.nt')];
    writeFileSync(
      compute,
      Object.entries(properties)
        .map((pair) => `${pair.join('=')}\n`)
        .join(''),
    );
    return graphWriter(
      'Quadrille',
      [...quadrille, 'virtual', 'import', '--compute', compute, output, sms, csv],
      output,
      env,
    );
  };

  if (options.wants('submit')) {
    const settings = { ...conf, 'spark.master': 'local[*]', 'spark.driver.memory': driverMemory };
    const flags = Object.entries(settings).flatMap((pair) => ['--conf', pair.join('=')]);
    const [staging, output] = [join(runFolder, 'staging'), join(runFolder, 'parts')];
    const rival = (name: string, script: string): Contender =>
      graphWriter(name, [sparkScript('spark-submit'), ...flags, script, csv, output], output, env);
    mkdirSync(staging);
    const contenders = [
      ours({ ...settings, 'spark.staging.dir': staging }),
      rival('Spark SQL', write('sql.py', sparkSqlProgram(workloads.typed as Workload))),
      rival('PySpark row loop', write('loop.py', rowLoopProgram(workloads.typed as Workload))),
    ];
    await compare(`spark-submit, start-up included: ${rows} rows`, contenders, once);
  }

  if (options.wants('client')) {
    const server = await startConnect({ master: 'local[*]', driverMemory, conf });
    const title = `Spark Connect with no shared storage, where the peak is the client's: ${rows} rows`;
    await compare(title, [ours({ 'spark.remote': server.remote })], once).finally(server.stop);
  }
};
