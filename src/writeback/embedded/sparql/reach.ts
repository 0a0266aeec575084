import type {
  DatasetClauses,
  GraphRef,
  Path,
  TermIri,
  TripleNesting,
  UpdateOperation,
} from '@traqula/rules-sparql-1-1';
import { literal, termText } from '../../../rdf/term.js';
import { defaultGraph } from '../../../relation/quads/quads.js';
import { childrenOf, type Operation, type SparqlNode } from '../../../sparql/parse-operation.js';
import type { Dataset } from './oxigraph.js';

/** `g` terms, or undefined for any. */
type Graphs = readonly string[] | 'named' | undefined;

/** The quads that one pattern can match. A part that is absent matches anything. */
export interface Reach {
  readonly graphs: Graphs;
  readonly s?: string;
  readonly p?: string;
  readonly o?: string;
  readonly blankSubject?: true;
}

/** Covers every quad whose absence could change the operation's result. */
export function reachOf({ tree, iri }: Operation, dataset?: Dataset): Reach[] {
  const constant = (node: SparqlNode): string | undefined => {
    if (node.type !== 'term') return undefined;
    if (node.subType === 'namedNode') return iri(node) && `<${iri(node)}>`;
    const isPlain = node.subType === 'literal' && !node.langOrIri && !/[\n\uFFFC]/.test(node.value);
    return isPlain ? termText(literal(node.value)) : undefined;
  };
  const graphsNamed = (names: readonly SparqlNode[]): Graphs => {
    const terms = names.flatMap((name) => constant(name) ?? []);
    return terms.length === names.length ? terms : 'named';
  };
  const defaultsOf = ({ clauses }: DatasetClauses, otherwise: Graphs): Graphs =>
    clauses.length === 0
      ? otherwise
      : graphsNamed(clauses.filter((one) => one.clauseType === 'default').map((one) => one.value));

  const predicatesOf = (path: Path): (string | undefined)[] => {
    if (path.type === 'term') return [constant(path)];
    return path.subType === '!' ? [undefined] : path.items.flatMap(predicatesOf);
  };
  const ofTriple = ({ subject, predicate, object }: TripleNesting, graphs: Graphs): Reach[] => {
    const [s, o] = [constant(subject), constant(object)];
    if (predicate.type === 'term') return [{ graphs, s, p: constant(predicate), o }];
    const steps: Reach[] = predicatesOf(predicate).map((p) => ({ graphs, p }));
    // A path of no steps matches each node of the graph, whichever predicate puts it there.
    return canBeEmpty(predicate) ? [...steps, { graphs, s: s ?? o }, { graphs, o: s ?? o }] : steps;
  };
  const ofPatterns = (node: SparqlNode, graphs: Graphs): Reach[] => {
    const isGraph = node.type === 'graph' || (node.type === 'pattern' && node.subType === 'graph');
    const inner = isGraph ? graphsNamed([node.type === 'graph' ? node.graph : node.name]) : graphs;
    const nested = childrenOf(node).flatMap((child) => ofPatterns(child, inner));
    return node.type === 'triple' ? [...ofTriple(node, graphs), ...nested] : nested;
  };
  const ofGraph = (reference: GraphRef): Reach => {
    if (reference.subType === 'specific') return { graphs: graphsNamed([reference.graph]) };
    return { graphs: ({ default: [defaultGraph], named: 'named', all: undefined } as const)[reference.subType] };
  };
  // What an update only inserts into is not loaded: the store itself knows which of those quads are new.
  const ofUpdate = (update: UpdateOperation): Reach[] => {
    switch (update.subType) {
      case 'load':
      case 'create':
      case 'insertdata':
        return [];
      case 'clear':
      case 'drop':
        return [ofGraph(update.destination)];
      case 'add':
        return [ofGraph(update.source)];
      case 'copy':
      case 'move':
        return [ofGraph(update.source), ofGraph(update.destination)];
      case 'deletedata':
      case 'deletewhere':
        return ofPatterns(update, [defaultGraph]);
      case 'modify': {
        const home = update.graph ? graphsNamed([update.graph]) : [defaultGraph];
        return [
          ...update.delete.flatMap((quads) => ofPatterns(quads, home)),
          ...ofPatterns(update.where, defaultsOf(update.from, home)),
        ];
      }
    }
  };

  if (tree.type === 'update') return tree.updates.flatMap(({ operation }) => (operation ? ofUpdate(operation) : []));
  const graphs = dataset?.defaultGraphs.map((name) => `<${name}>`) ?? defaultsOf(tree.datasets, [defaultGraph]);
  const asked = childrenOf({ ...tree, template: undefined }).flatMap((node) => ofPatterns(node, graphs));
  if (tree.subType !== 'describe') return asked;
  const described = (tree.variables as readonly (TermIri | SparqlNode)[]).map((node) => ({
    graphs,
    s: constant(node),
  }));
  return [...asked, ...described, { graphs, blankSubject: true }];
}

function canBeEmpty(path: Path): boolean {
  if (path.type === 'term' || path.subType === '!') return false;
  if (path.subType === '*' || path.subType === '?') return true;
  return path.subType === '|' ? path.items.some(canBeEmpty) : path.items.every(canBeEmpty);
}
