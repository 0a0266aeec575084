import type { LocalEngine } from '../../compute/local-engine.js';
import type { Sql } from '../../sql/dialect.js';
import { turtleLines } from '../file/turtle-lines.js';

export interface ShortTriples {
  readonly prologue: string;
  /** The triples of a FROM item, for a SPARQL data block. */
  lines(from: Sql): Sql;
}

/** Jena takes an update in two thirds of the time with prefixed names. The prefixes are the commonest in `sample`. */
export async function shortTriples(engine: LocalEngine, sample: Sql): Promise<ShortTriples> {
  const common = await engine.query(
    `SELECT regexp_extract(term, '<(https?://[^<>"{}|^\`\\\\ ]*[/#])[^<>/#]*>$', 1) AS namespace
     FROM (SELECT unnest([s, p, o]) AS term FROM (FROM ${sample} LIMIT 10000))
     GROUP BY namespace HAVING namespace <> '' ORDER BY count(*) DESC LIMIT 12`,
  );
  const prefixes = common.map(({ namespace }, at) => [`n${at}`, namespace as string] as const);
  return {
    prologue: prefixes.map(([name, namespace]) => `PREFIX ${name}: <${namespace}>\n`).join(''),
    lines(from) {
      const turtle = turtleLines(`SELECT s, p, o, '' AS g FROM ${from}`, Object.fromEntries(prefixes));
      return `SELECT regexp_replace(line, '^(@prefix .*\\n)+', '') FROM (${turtle}) AS turtle(line)`;
    },
  };
}
