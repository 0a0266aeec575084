import { allPresent, anyOf, unionAll } from '../sql/conditions.js';
import type { Dialect, Sql } from '../sql/dialect.js';
import { defaultGraph, type Quads } from '../sql/quads.js';
import { groupBy } from './group-by.js';
import type { QuadRule, QuadTerm } from './plan.js';
import { concatSql } from './term-sql.js';

/** The engine builds 2,048 rows of text at a time, so this bounds its memory for mappings with many rules. */
const rulesPerPass = 32;

type Pass = readonly [QuadRule, ...QuadRule[]];

/** The SELECTs of unique rules. A rule with no `needs` gives a quad in every row. */
export function emitQuads(rules: readonly QuadRule[], dialect: Dialect): Quads {
  if (rules.length === 0) {
    return { select: "SELECT '' AS s, '' AS p, '' AS o, '' AS g WHERE false", lines: "SELECT '' AS lines WHERE false" };
  }
  const passes = [...groupBy(rules, ({ relation }) => relation).values()].flatMap((members) => [
    ...groupBy(members, (rule) => Math.floor(members.indexOf(rule) / rulesPerPass)).values(),
  ]);
  return {
    select: unionAll(passes.map((pass) => quadsSelect(pass, dialect))),
    lines: unionAll(passes.map((pass) => linesSelect(pass, dialect))),
  };
}

const when = ({ needs }: QuadRule, text: Sql): Sql =>
  needs.length === 0 ? text : `CASE WHEN ${allPresent(needs)} THEN ${text} END`;

function quadsSelect(pass: Pass, dialect: Dialect): Sql {
  const rows = pass.map((rule) =>
    rule.terms.map((term) => concatSql([term], dialect)).map((text, at) => (at === 2 ? when(rule, text) : text)),
  );
  const select = `SELECT ${dialect.stack(['s', 'p', 'o', 'g'], rows)} FROM ${pass[0].relation}`;
  return pass.some(({ needs }) => needs.length > 0) ? `SELECT * FROM (${select}) AS quads WHERE o IS NOT NULL` : select;
}

function line({ terms: [subject, predicate, object, graph] }: QuadRule): QuadTerm[] {
  const whole = typeof graph !== 'string' && graph.prefix === '';
  // Only a merged graph column is whole, and it may hold the default graph, which has no text and needs no space.
  const rest =
    graph === defaultGraph
      ? []
      : whole
        ? [{ ...graph, column: `CASE WHEN ${graph.column} <> '' THEN ' ' || ${graph.column} ELSE '' END` }]
        : [' ', graph];
  return [subject, ' ', predicate, ' ', object, ...rest, ' .'];
}

/** All of a row's lines are one value: a row for each quad takes twice as long. */
function linesSelect(pass: Pass, dialect: Dialect): Sql {
  const [{ relation }] = pass;
  const certain = pass.filter(({ needs }) => needs.length === 0);
  const possible = pass.filter(({ needs }) => needs.length > 0);
  if (certain.length > 0) {
    const head = certain.flatMap((rule, at) => [at === 0 ? '' : '\n', ...line(rule)]);
    const tail = possible.map((rule) => when(rule, concatSql(['\n', ...line(rule)], dialect)));
    return `SELECT ${concatSql(head, dialect, tail)} AS lines FROM ${relation}`;
  }
  const lines = possible.map((rule) => when(rule, concatSql(line(rule), dialect)));
  const fires = anyOf(possible.map(({ needs }) => allPresent(needs)));
  return `SELECT concat_ws(${dialect.text('\n')}, ${lines.join(', ')}) AS lines FROM ${relation} WHERE ${fires}`;
}
