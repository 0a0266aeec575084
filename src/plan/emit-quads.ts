import { groupBy } from '../collections/group-by.js';
import { scan, values } from '../relation/build.js';
import { allPresent, anyOf, unionAll } from '../relation/conditions.js';
import type { Dialect, Sql } from '../relation/dialect.js';
import { noQuads, scanQuads } from '../relation/quads/quad-selects.js';
import { defaultGraph, type Quads } from '../relation/quads/quads.js';
import { emitTurtle } from './emit-turtle.js';
import { type Pass, passesOf, whereItFires } from './passes.js';
import type { QuadRule, QuadTerm } from './plan.js';
import { concatSql } from './term-sql.js';

/** The SELECTs of unique rules. A rule with no `needs` gives a quad in every row. */
export function emitQuads(rules: readonly QuadRule[], dialect: Dialect): Quads {
  if (rules.length === 0) {
    return { relation: noQuads, lines: values(['lines'], []) };
  }
  const byNeeds = [...groupBy(rules, ({ needs }) => needs.join()).values()].flat();
  const passes = passesOf(byNeeds);
  return {
    relation: scanQuads({ kind: 'select', select: unionAll(passes.map((pass) => quadsSelect(pass, dialect))) }),
    lines: scan({ kind: 'select', select: unionAll(passes.map((pass) => linesSelect(pass, dialect))) }, ['lines']),
    turtle: (declared) => scan({ kind: 'select', select: emitTurtle(rules, declared) }, ['g', 's', 'verb', 'rest']),
  };
}

function quadsSelect(pass: Pass, dialect: Dialect): Sql {
  const rows = pass.map((rule) =>
    rule.terms
      .map((term) => concatSql([term], dialect))
      .map((text, at) => (at === 2 ? whereItFires(rule, text) : text)),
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
  const joined = (rules: readonly QuadRule[]): QuadTerm[] => rules.flatMap((rule) => ['\n', ...line(rule)]);
  const certain = pass.filter(({ needs }) => needs.length === 0);
  const possible = [...groupBy(pass, ({ needs }) => allPresent(needs)).values()].filter(
    ([{ needs }]) => needs.length > 0,
  );
  if (certain.length > 0) {
    const tail = possible.map((alike) => whereItFires(alike[0], concatSql(joined(alike), dialect)));
    return `SELECT ${concatSql(joined(certain).slice(1), dialect, tail)} AS lines FROM ${relation}`;
  }
  const lines = possible.map((alike) => whereItFires(alike[0], concatSql(joined(alike).slice(1), dialect)));
  const fires = anyOf(possible.map(([{ needs }]) => allPresent(needs)));
  return `SELECT concat_ws(${dialect.text('\n')}, ${lines.join(', ')}) AS lines FROM ${relation} WHERE ${fires}`;
}
