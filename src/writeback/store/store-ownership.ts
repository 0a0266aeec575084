import { ownerMark } from '../lineage.js';
import type { Ownership } from '../owned-graphs.js';
import { graphOf, inBooks, q } from './bookkeeping.js';
import { filledGraphs } from './graphs.js';
import { selectByIri } from './sparql.js';
import type { Ledger } from './store-write.js';

/** What the store's bookkeeping says of the graphs that may be this write's mapping's. */
export async function storeOwnership({ client, state }: Ledger): Promise<Ownership> {
  const { owner: key, write } = state;
  const isRelated = `STRSTARTS(STR(?mark), "${key}") || STR(?mark) = "${ownerMark(key, write.lineage)}"`;
  const rows = await selectByIri(client, '?g ?mark', `${inBooks(`?g ${q.owner} ?mark`)} FILTER (${isRelated})`);
  return {
    key,
    marks: Object.fromEntries(rows.map(({ g, mark }) => [graphOf(g as string), mark as string])),
    holding: (graphs, statements) => filledGraphs(client, graphs, statements),
  };
}
