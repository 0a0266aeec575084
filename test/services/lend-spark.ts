import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { installedDrivers, type RunningSpark, startConnect } from './spark.js';

/** A global set-up that lets all test files share one Spark Connect server, which starts when the first asks for it. */
export default async function lendSpark(): Promise<() => Promise<void>> {
  let spark: Promise<RunningSpark> | undefined;
  const lender = createServer((_, response) => {
    spark ??= installedDrivers().then((jars) => startConnect({ jars, driverMemory: '3g' }));
    spark.then(
      ({ remote }) => response.end(remote),
      (error) => response.writeHead(500).end(String(error)),
    );
  }).listen(0, '127.0.0.1');
  await once(lender, 'listening');
  process.env.QUADRILLE_TEST_SPARK_LENDER = `http://127.0.0.1:${(lender.address() as AddressInfo).port}`;
  return async () => {
    lender.close().closeAllConnections();
    await (await spark?.catch(() => undefined))?.stop();
  };
}
