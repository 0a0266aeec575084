import type { LocalEngine } from '../../compute/compute.js';
import { explode, filter, group, limit, project, sort } from '../../relation/build.js';
import { anyOf } from '../../relation/conditions.js';
import { duckdb } from '../../relation/duckdb-dialect.js';
import { inGraph } from '../../relation/quads/quad-relations.js';
import { quad, tripleLine } from '../../relation/quads/quads.js';
import type { Relation } from '../../relation/relation.js';
import { column, expr, type Scalar } from '../../relation/scalar.js';
import { turtleLines } from '../file/turtle-lines.js';

/** How quads are written between the braces of an update's data or template. */
export interface DataBlock {
  readonly prologue: string;
  readonly open: string;
  lines(quads: Relation): Relation;
  readonly close: string;
}

/**
 * The block for quads in these graphs. Those of one graph get the prefixes that are commonest in `sample`, with which
 * Jena takes an update in two thirds of the time.
 */
export async function dataBlock(engine: LocalEngine, graphs: readonly string[], sample: Relation): Promise<DataBlock> {
  const [only, ...others] = new Set(graphs);
  if (only === undefined || others.length > 0) {
    const line = expr`CASE WHEN ${quad.g} = '' THEN ${tripleLine} ELSE concat('GRAPH ', ${quad.g}, ' { ', ${tripleLine}, ' }') END`;
    return { prologue: '', open: '\n', lines: (quads) => project(quads, { line }), close: '' };
  }
  const terms = explode(limit(sample, 10_000), 'term', expr`[${[quad.s, quad.p, quad.o]}]`);
  const namespaces = project(terms, {
    namespace: expr`regexp_extract(${column('term')}, '<(https?://[^<>"{}|^\`\\\\ ]*[/#])[^<>/#]*>$', 1)`,
  });
  const uses = group(filter(namespaces, expr`${column('namespace')} <> ''`), ['namespace'], { uses: 'count(*)' });
  const common = await engine.query(limit(sort(uses, [expr`${column('uses')} DESC`]), 12));
  const prefixes = common.map(({ namespace }, at) => [`n${at}`, namespace as string] as const);
  return {
    prologue: prefixes.map(([name, namespace]) => `PREFIX ${name}: <${namespace}>\n`).join(''),
    open: only ? `GRAPH ${only} {\n` : '\n',
    lines(quads) {
      const turtle = turtleLines(inGraph(quads, "''"), Object.fromEntries(prefixes));
      return project(turtle, { line: expr`regexp_replace(${column('line')}, '^(@prefix .*\\n)+', '')` });
    },
    close: only ? '}' : '',
  };
}

/** A SPARQL parser resolves IRIs, which changes one with a `.` or `..` segment, or a relative `file:` or `http:` one. */
export async function hasResolvableIri(engine: LocalEngine, quads: Relation): Promise<boolean> {
  const resolvable = (term: Scalar): Scalar =>
    expr`(contains(${term}, '/.') AND ${duckdb.finds(term, '/[.][.]?[/?#>]')}) OR ${duckdb.finds(term, '^<(file:|https?:[^/])')}`;
  const changed = filter(quads, anyOf([quad.s, quad.p, quad.o].map(resolvable)));
  const found = await engine.query(limit(project(changed, { one: '1' }), 1));
  return found.length > 0;
}
