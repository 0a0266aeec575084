import { ownerMark } from '../lineage.js';
import { type Owned, ownedGraphs } from '../owned-graphs.js';
import { graphOf, inBooks, q } from './bookkeeping.js';
import { filledGraphs } from './graphs.js';
import { selectByIri } from './sparql.js';
import { type Ledger, writtenGraphs } from './store-write.js';

/** The graphs that the store's bookkeeping gives to this write's mapping. */
export async function ownedInStore({ client, state }: Ledger): Promise<Owned> {
  const { owner: key, write } = state;
  const isRelated = `STRSTARTS(STR(?mark), "${key}") || STR(?mark) = "${ownerMark(key, write.lineage)}"`;
  const rows = await selectByIri(client, '?g ?mark', `${inBooks(`?g ${q.owner} ?mark`)} FILTER (${isRelated})`);
  return ownedGraphs(write, writtenGraphs(state), {
    key,
    marks: Object.fromEntries(rows.map(({ g, mark }) => [graphOf(g as string), mark as string])),
    holding: (graphs, predicates) => filledGraphs(client, graphs, predicates),
  });
}
