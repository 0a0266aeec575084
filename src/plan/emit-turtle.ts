import { groupBy } from '../collections/group-by.js';
import { allPresent, anyOf, unionAll } from '../relation/conditions.js';
import type { Sql } from '../relation/dialect.js';
import { duckdb } from '../relation/duckdb-dialect.js';
import {
  type Declaration,
  predicateBreak,
  rdfType,
  shortConstant,
  shortIri,
  shortObject,
  shortPredicate,
} from '../relation/quads/turtle-terms.js';
import { type Pass, passesOf, whereItFires } from './passes.js';
import type { QuadRule, QuadTerm } from './plan.js';
import { concatSql } from './term-sql.js';

const sqlOf = (term: QuadTerm): Sql => concatSql([term], duckdb);

const topicOf = ({ terms: [subject, , , graph] }: QuadRule): string => JSON.stringify([subject, graph]);

/** As `Quads.turtle`. What a row says of one subject is one phrase, so there are fewer to sort. */
export function emitTurtle(rules: readonly QuadRule[], declared: readonly Declaration[]): Sql {
  const isType = ({ terms }: QuadRule): number => Number(terms[1] === rdfType);
  const typesFirst = rules.toSorted((left, right) => isType(right) - isType(left));
  const selects = passesOf([...groupBy(typesFirst, topicOf).values()].flat()).map((pass) => {
    const rows = [...groupBy(pass, topicOf).values()].map((alike) => phrase(alike, declared));
    return `SELECT ${duckdb.stack(['g', 's', 'verb', 'rest', 'fires'], rows)} FROM ${pass[0].relation}`;
  });
  // A test of the text would go down into the scan, and build it once more for 2,048 rows at a time.
  return `SELECT g, s, verb, rest FROM (${unionAll(selects)}) WHERE fires`;
}

function phrase(rules: Pass, declared: readonly Declaration[]): Sql[] {
  const [first] = rules;
  const [subject, , , graph] = first.terms;
  const pair = (rule: QuadRule): Sql =>
    whereItFires(rule, `concat(${verb(rule, declared)}, ' ', ${object(rule, declared)})`);
  const said =
    rules.length === 1
      ? [verb(first, declared), whereItFires(first, object(first, declared))]
      : ['CAST(NULL AS VARCHAR)', `concat_ws(${duckdb.text(predicateBreak)}, ${rules.map(pair).join(', ')})`];
  return [sqlOf(graph), sqlOf(subject), ...said, anyOf(rules.map(({ needs }) => allPresent(needs)))];
}

function verb({ terms: [, term] }: QuadRule, declared: readonly Declaration[]): Sql {
  if (typeof term !== 'string') return shortPredicate(sqlOf(term), declared, term.prefix);
  return sqlOf(term === rdfType ? 'a' : shortConstant(term, declared));
}

function object({ terms: [, , term] }: QuadRule, declared: readonly Declaration[]): Sql {
  if (typeof term === 'string') return sqlOf(shortConstant(term, declared));
  if (term.prefix === '') return shortObject(sqlOf(term), declared);
  if (!term.prefix.startsWith('"')) return shortIri(sqlOf(term), declared, term.prefix);
  return sqlOf({ ...term, suffix: shortConstant(term.suffix, declared) });
}
