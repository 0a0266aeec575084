import { groupBy } from '../collections/group-by.js';
import { agree, type Lineage, type MappingOutline, ownerMark, readTraits, type Traits, traitsOf } from './lineage.js';
import { graphName } from './sizes.js';
import type { Write } from './write.js';

/** What one target can tell of its graphs, which are `g` terms. */
export interface Ownership {
  /** How this target writes `Write.owner`. */
  readonly key: string;
  /** By graph. Those of other keys may be left out. */
  readonly marks: Readonly<Record<string, string>>;
  /** Those of these graphs that hold a triple, with one of these predicates if any are given. */
  holding(graphs: readonly string[], predicates?: readonly string[]): Promise<readonly string[]>;
}

export interface Owned {
  readonly graphs: readonly string[];
  /** Tells of graphs that may be this mapping's too, and stay. */
  readonly notice?: string;
}

/**
 * `refilled` is a job that may be this one in a fresh container, or another tenant's with the same mapping and path.
 * Nothing tells those apart, so the write takes only the graphs that it has triples for.
 */
type Kinship = 'same' | 'refilled' | 'doubtful' | 'other';

/** The graphs that earlier jobs of this write's mapping filled. Where that is in doubt, a graph is not among them. */
export async function ownedGraphs(write: Write, written: readonly string[], target: Ownership): Promise<Owned> {
  const { lineage } = write;
  const { key, marks, holding } = target;
  const named = new Set(write.graphs);
  const fresh = new Set(written);
  const own = ownerMark(key, lineage);
  const found: Record<Exclude<Kinship, 'refilled'>, string[]> = { same: [], doubtful: [], other: [] };
  const unnamed = Object.keys(marks).filter((graph) => !named.has(graph));
  const refills = (graphs: readonly string[]): boolean =>
    graphs.filter((graph) => fresh.has(graph)).length * 2 >= graphs.length;
  for (const [mark, graphs] of groupBy(unnamed, (graph) => marks[graph] as string)) {
    const traits = readTraits(key, mark);
    if (lineage && traits) {
      const kin = kinship(lineage, traits, refills(graphs));
      for (const graph of graphs) found[kin !== 'refilled' ? kin : fresh.has(graph) ? 'same' : 'doubtful'].push(graph);
    } else if (lineage?.mapping && !lineage.mapping.isPiped && mark === key) {
      const fitting = new Set(await couldHaveFilled(lineage.mapping, graphs, refills, holding));
      for (const graph of graphs) found[fitting.has(graph) ? 'same' : 'other'].push(graph);
    } else if (mark === own || mark === key) found.same.push(...graphs);
  }
  const left = found.doubtful.length > 0 && lineage?.name === undefined ? await holding(found.doubtful) : [];
  return { graphs: found.same, notice: describeLeft(left) };
}

/** `refills` says that the write has triples for at least half of the graphs that the earlier job filled. */
function kinship(lineage: Lineage, earlier: Traits, refills: boolean): Kinship {
  const now = traitsOf(lineage);
  const isSource = now.source === earlier.source;
  // One home can run many mappings that have no name, so only its source tells which this is.
  const isHome = now.home !== '' && now.home === earlier.home && (isSource || lineage.mapping?.isNamed === true);
  const namesAlike = agree(now.graphs, earlier.graphs);
  // The same name and the same graphs leave little else to prove.
  const share = refills && lineage.mapping?.isNamed ? 0 : undefined;
  const saysAlike = agree(now.vocabulary, earlier.vocabulary, share) && agree(now.subjects, earlier.subjects, share);
  if (namesAlike && saysAlike) return isHome ? 'same' : refills ? 'refilled' : 'doubtful';
  // A large edit changes one of the two, and leaves the file, its source and its machine as they were.
  if (!lineage.mapping?.isNamed || !isSource || !(namesAlike || saysAlike)) return 'other';
  return isHome && (saysAlike || refills) ? 'same' : 'doubtful';
}

/** A mark of release 0.1.0 has no traits, so the graphs must show them: by their names, and by what they hold. */
async function couldHaveFilled(
  { graphs: shapes, predicates, isNamed }: MappingOutline,
  graphs: readonly string[],
  refills: (graphs: readonly string[]) => boolean,
  holding: Ownership['holding'],
): Promise<readonly string[]> {
  const fits = (graph: string, parts: readonly string[]): boolean => {
    let at = 0;
    return parts.every((part) => {
      const start = graph.indexOf(part, at);
      at = start + part.length;
      return start >= 0;
    });
  };
  const fitting = graphs.filter((graph) => shapes.some((parts) => fits(graph, parts)));
  if (!predicates || fitting.length === 0) return fitting;
  const held = await holding(fitting, predicates);
  // With none of its predicates anywhere, the mapping has been edited, or has not run here before.
  return held.length === 0 && isNamed && refills(fitting) ? fitting : held;
}

function describeLeft([first, ...more]: readonly string[]): string | undefined {
  if (first === undefined) return undefined;
  const graphs = `${graphName(first)}${more.length > 0 ? ` and ${more.length} more` : ''}`;
  return `The replace does not clear ${graphs}, which a job like this one filled, since that may have been someone else's. To have such graphs cleared, give every run of this job the same --owner NAME.`;
}
