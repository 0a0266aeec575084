import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fuseki } from '../../test/services/fuseki.js';
import { oxigraph } from '../../test/services/oxigraph.js';
import { rdf4j } from '../../test/services/rdf4j.js';
import { available } from '../../test/services/service.js';
import type { RunningStore, StoreService } from '../../test/services/store.js';
import { virtuoso } from '../../test/services/virtuoso.js';
import { workloadFiles } from '../csv/workload-files.js';
import { type Contender, compare, type Outcome } from '../harness/compare.js';
import { quadrille } from '../harness/quadrille.js';
import { runFolder, type Suite } from '../harness/suite.js';
import { timeProcess } from '../harness/time-process.js';
import { countTriples, curlPost } from '../stores/store-commands.js';

const graph = 'http://example.com/bench';
const services: readonly StoreService[] = [oxigraph, fuseki, rdf4j, virtuoso];

/** Counts the graph after the command, outside the timed part. */
async function timeLoad(store: RunningStore, command: readonly string[]): Promise<Outcome> {
  const timing = await timeProcess(command);
  console.error(`${timing.seconds.toFixed(2)} s`);
  return { ...timing, triples: await countTriples(store, graph) };
}

function importInto({ url, connection: { username, password = '' } }: RunningStore, ...args: string[]): string[] {
  const login = username ? ['-u', username, '-p', password] : [];
  return [...quadrille, 'virtual', 'import', url, ...login, '-g', graph, ...args];
}

/**
 * A whole import from CSV against curl posting the finished N-Triples, each into a new server. Then a replace of
 * that graph by one with no triple in common, which is the worst case.
 */
export const suite: Suite = async (options) => {
  const { csv, sms, write } = await workloadFiles('typed', Math.max(10, Math.round(202_000 * options.scale)));
  const moved = write('moved.sms', readFileSync(sms, 'utf8').replaceAll('/person/', '/human/'));
  const finished = join(runFolder, 'finished.nt');
  await timeProcess([...quadrille, 'virtual', 'import', finished, sms, csv]);

  for (const service of services.filter(({ name }) => options.wants(name))) {
    if (!(await available(service))) continue;
    let store: RunningStore | undefined;
    const fresh = async (): Promise<RunningStore> => {
      await store?.stop();
      store = await service.start();
      return store;
    };
    const contenders: Contender[] = [
      { name: 'curl', run: () => fresh().then((empty) => timeLoad(empty, curlPost(empty, finished, graph))) },
      { name: 'import', run: () => fresh().then((empty) => timeLoad(empty, importInto(empty, sms, csv))) },
      {
        name: 'replace',
        run: () => timeLoad(store as RunningStore, importInto(store as RunningStore, '--remove-all', moved, csv)),
      },
    ];
    await compare(service.name, contenders, { ...options, warmUp: false }).finally(() => store?.stop());
  }
};
