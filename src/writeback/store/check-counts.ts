import type { Engine } from '../../compute/engine.js';
import { QuadrilleError } from '../../errors/quadrille-error.js';
import { XSD } from '../../rdf/vocabulary.js';
import { distinct, extend, group } from '../../relation/build.js';
import type { Quads } from '../../relation/quads/quads.js';
import { quad } from '../../relation/quads/quads.js';
import { expr, type Scalar } from '../../relation/scalar.js';
import { type Snapshot, snapshotQuads } from '../../snapshot/snapshot.js';
import { graphName, type Sizes } from '../sizes.js';
import type { StoreWrite } from './store-write.js';

/** Quads whose arrival is checked, and an engine that can read them. */
export interface Expected {
  readonly sizes: Sizes;
  readonly engine: Engine;
  readonly quads: Quads;
}

export const expectedOf = ({ engine }: StoreWrite, snapshot: Snapshot): Expected => ({
  sizes: snapshot.manifest.graphs,
  engine,
  quads: snapshotQuads(snapshot),
});

export const expectedWhole = (write: StoreWrite): Expected =>
  write.remote ? { ...write.remote, sizes: write.state.summary.graphs } : expectedOf(write, write.snapshot);

/**
 * Fails where a graph has more triples than were sent, or fewer than the store's merging of equal values explains.
 * Gives a sentence for the user where that does explain it.
 */
export async function checkCounts(
  { sizes, engine, quads }: Expected,
  found: Sizes,
  mayExceed = false,
): Promise<string | undefined> {
  const over = Object.entries(found).find(([graph, size]) => size > (sizes[graph] ?? 0));
  if (over && !mayExceed) throw countError(over[0], over[1], sizes);
  const short = Object.entries(found).filter(([graph, size]) => size < (sizes[graph] ?? 0));
  if (short.length === 0) return undefined;
  const fewest = await fewestAfterMerging(engine, quads);
  const [lost] = short.filter(([graph, size]) => size < (fewest[graph] ?? 0));
  if (lost) throw countError(lost[0], lost[1], sizes);
  const merged = short.reduce((sum, [graph, size]) => sum + (sizes[graph] ?? 0) - size, 0);
  return `The store holds ${merged} triples fewer than were sent, since it merges literals of equal value, such as 1 and 01.`;
}

const countError = (graph: string, found: number, sizes: Sizes): QuadrilleError =>
  new QuadrilleError(
    'count-mismatch',
    `The store reported success, but counts ${found} triples for ${graphName(graph)}, where ${sizes[graph] ?? 0} were sent.`,
    { hint: "See the store's own log, and check that nothing else writes to that graph." },
  );

const numbers = 'boolean|decimal|double|float|[A-Za-z]*[iI]nteger|(unsigned)?([lL]ong|[iI]nt|[sS]hort|[bB]yte)';
const others = 'time|g[A-Z][A-Za-z]+|[A-Za-z]*[dD]uration|hexBinary';

/** The size of each graph in a store that merges all that any is known to: `1`, `1.0` and `true`, or equal instants. */
async function fewestAfterMerging(engine: Engine, { relation }: Quads): Promise<Sizes> {
  const { dialect } = engine;
  const { o } = quad;
  const typed = (names: string): Scalar => dialect.finds(o, `"\\^\\^<${XSD}(${names})>$`);
  const text = dialect.replaceAll(o, '^"|"[^"]*$', '');
  const as = (value: Scalar, type: string): Scalar =>
    expr`coalesce(CAST(TRY_CAST(${value} AS ${type}) AS ${dialect.textType}), ${o})`;
  const value = expr`CASE
    WHEN ${typed(numbers)} THEN ${as(expr`replace(replace(${text}, 'true', '1'), 'false', '0')`, 'DOUBLE')}
    WHEN ${typed('date|dateTime|dateTimeStamp')} THEN ${as(text, dialect.instantType)}
    WHEN ${typed(others)} THEN ${dialect.replaceAll(o, '^.*"', '')}
    ELSE ${o} END`;
  const rows = await engine.query(group(distinct(extend(relation, { o: value })), ['g'], { size: 'count(*)' }));
  return Object.fromEntries(rows.map(({ g, size }) => [g, Number(size)]));
}
