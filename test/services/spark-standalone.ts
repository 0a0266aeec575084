import { join } from 'node:path';
import { freePort, launch, serviceFolder } from './service.js';
import { portAnswers, smallJobs, sparkEnvironment, sparkScript } from './spark.js';

export interface Worker {
  /** Kills it with no warning. Its executors end as soon as they notice. */
  stop(): Promise<void>;
}

async function startDaemon(
  name: 'master.Master' | 'worker.Worker',
  args: (folder: string) => string[],
): Promise<Worker> {
  const folder = serviceFolder('spark');
  const page = await freePort();
  const env = {
    ...process.env,
    ...sparkEnvironment(),
    SPARK_LOCAL_DIRS: join(folder, 'local'),
    SPARK_DAEMON_JAVA_OPTS: `${smallJobs['spark.driver.extraJavaOptions']} -Dspark.master.rest.enabled=false`,
  };
  const flags = [
    `org.apache.spark.deploy.${name}`,
    '--host',
    '127.0.0.1',
    '--webui-port',
    String(page),
    ...args(folder),
  ];
  return launch(sparkScript('spark-class'), flags, { folder, env, ready: () => portAnswers(page) });
}

/** A standalone master with two workers of one core each. */
export async function startStandalone() {
  const port = await freePort();
  const url = `spark://127.0.0.1:${port}`;
  const master = await startDaemon('master.Master', () => ['--port', String(port)]);
  const worker = (): Promise<Worker> =>
    startDaemon('worker.Worker', (folder) => ['-c', '1', '-m', '1g', '-d', folder, url]);
  const workers = await Promise.all([worker(), worker()]);
  return { url, workers, stop: () => Promise.all([master, ...workers].map((daemon) => daemon.stop())) };
}
