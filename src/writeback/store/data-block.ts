import type { LocalEngine } from '../../compute/compute.js';
import type { Sql } from '../../relation/dialect.js';
import { duckdb } from '../../relation/duckdb-dialect.js';
import { scanQuads } from '../../relation/quads/quad-selects.js';
import { tripleLine } from '../../relation/quads/quads.js';
import { sqlOf } from '../../relation/scalar.js';
import { toSql } from '../../relation/to-sql.js';
import { turtleLines } from '../file/turtle-lines.js';

/** How quads are written between the braces of an update's data or template. */
export interface DataBlock {
  readonly prologue: string;
  readonly open: string;
  lines(from: Sql): Sql;
  readonly close: string;
}

/**
 * The block for quads in these graphs. Those of one graph get the prefixes that are commonest in `sample`, with which
 * Jena takes an update in two thirds of the time.
 */
export async function dataBlock(engine: LocalEngine, graphs: readonly string[], sample: Sql): Promise<DataBlock> {
  const [only, ...others] = new Set(graphs);
  if (only === undefined || others.length > 0) {
    const line = `CASE WHEN g = '' THEN ${sqlOf(tripleLine)} ELSE concat('GRAPH ', g, ' { ', ${sqlOf(tripleLine)}, ' }') END`;
    return { prologue: '', open: '\n', lines: (from) => `SELECT ${line} FROM ${from}`, close: '' };
  }
  const common = await engine.query(
    `SELECT regexp_extract(term, '<(https?://[^<>"{}|^\`\\\\ ]*[/#])[^<>/#]*>$', 1) AS namespace
     FROM (SELECT unnest([s, p, o]) AS term FROM (FROM ${sample} LIMIT 10000))
     GROUP BY namespace HAVING namespace <> '' ORDER BY count(*) DESC LIMIT 12`,
  );
  const prefixes = common.map(({ namespace }, at) => [`n${at}`, namespace as string] as const);
  return {
    prologue: prefixes.map(([name, namespace]) => `PREFIX ${name}: <${namespace}>\n`).join(''),
    open: only ? `GRAPH ${only} {\n` : '\n',
    lines(from) {
      const turtle = turtleLines(
        scanQuads({ kind: 'select', select: `SELECT s, p, o, '' AS g FROM ${from}` }),
        Object.fromEntries(prefixes),
      );
      return `SELECT regexp_replace(line, '^(@prefix .*\\n)+', '') FROM (${toSql(turtle, duckdb)})`;
    },
    close: only ? '}' : '',
  };
}

/** A SPARQL parser resolves IRIs, which changes one with a `.` or `..` segment, or a relative `file:` or `http:` one. */
export async function hasResolvableIri(engine: LocalEngine, from: Sql): Promise<boolean> {
  const resolvable = (term: Sql): Sql =>
    `(contains(${term}, '/.') AND ${duckdb.finds(term, '/[.][.]?[/?#>]')}) OR ${duckdb.finds(term, '^<(file:|https?:[^/])')}`;
  const found = await engine.query(
    `SELECT 1 FROM ${from} WHERE ${['s', 'p', 'o'].map(resolvable).join(' OR ')} LIMIT 1`,
  );
  return found.length > 0;
}
