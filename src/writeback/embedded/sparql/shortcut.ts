import type { Engine } from '../../../compute/engine.js';
import { counted, limit } from '../../../relation/build.js';
import type { Relation } from '../../../relation/relation.js';
import type { Operation } from '../../../sparql/parse-operation.js';

/**
 * A SELECT of one triple pattern has a row for each quad in reach. So the first looks that people take at a store, a
 * COUNT(*) and a LIMIT, work at any size. Gives the query to run and the quads to load for it.
 */
export async function shortcut(
  engine: Engine,
  { tree, iri }: Operation,
  quads: Relation,
): Promise<{ readonly query?: string; readonly quads: Relation }> {
  if (tree.type !== 'query' || tree.subType !== 'select') return { quads };
  const { limitOffset, ...modifiers } = tree.solutionModifiers;
  const [outer, ...others] = tree.where.patterns;
  const [block, ...more] = outer?.subType === 'graph' ? outer.patterns : [outer];
  const [triple, ...rest] = block?.subType === 'bgp' ? block.triples : [];
  const extras = [
    ...others,
    ...more,
    ...rest,
    ...tree.datasets.clauses,
    ...Object.values(modifiers),
    tree.values,
    tree.distinct,
  ];
  if (triple?.type !== 'triple' || extras.some(Boolean)) return { quads };
  const terms = [triple.subject, triple.predicate, triple.object, ...(outer?.subType === 'graph' ? [outer.name] : [])];
  const variables = new Set(
    terms.flatMap((term) => (term.type === 'term' && term.subType === 'variable' ? term.value : [])),
  );
  const constants = terms.filter((term) => term.type === 'term' && term.subType === 'namedNode' && iri(term));
  if (variables.size + constants.length < terms.length) return { quads };

  const [first, second] = tree.variables;
  const count = first?.type === 'pattern' && first.expression.subType === 'aggregate' && first.expression;
  if (
    count &&
    count.aggregation === 'count' &&
    count.expression[0].type === 'wildcard' &&
    !second &&
    !limitOffset?.offset &&
    limitOffset?.limit !== 0
  ) {
    const [row] = await engine.query(counted(quads, 'quads'));
    return { query: `SELECT (${row?.quads} AS ?${first.variable.value}) {}`, quads: limit(quads, 0) };
  }
  const { limit: most, offset } = limitOffset ?? {};
  const takesAny =
    Number.isSafeInteger(most) && offset === undefined && tree.variables.every((item) => item.type !== 'pattern');
  return { quads: takesAny ? limit(quads, most as number) : quads };
}
