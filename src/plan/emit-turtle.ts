import { groupBy } from '../collections/group-by.js';
import { filter, pick, stack, union } from '../relation/build.js';
import { allPresent, anyOf } from '../relation/conditions.js';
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
import type { Relation } from '../relation/relation.js';
import { column, expr, type Scalar } from '../relation/scalar.js';
import { type Pass, passesOf, whereItFires } from './passes.js';
import type { QuadRule, QuadTerm } from './plan.js';
import { concatSql } from './term-sql.js';

const textOf = (term: QuadTerm): Scalar => concatSql([term], duckdb);

const phraseColumns = ['g', 's', 'verb', 'rest'];

const topicOf = ({ terms: [subject, , , graph] }: QuadRule): string => JSON.stringify([subject, graph]);

/** As `Quads.turtle`. What a row says of one subject is one phrase, so there are fewer to sort. */
export function emitTurtle(rules: readonly QuadRule[], declared: readonly Declaration[]): Relation {
  const isType = ({ terms }: QuadRule): number => Number(terms[1] === rdfType);
  const typesFirst = rules.toSorted((left, right) => isType(right) - isType(left));
  const phrases = passesOf([...groupBy(typesFirst, topicOf).values()].flat()).map((pass) => {
    const rows = [...groupBy(pass, topicOf).values()].map((alike) => phrase(alike, declared));
    return stack(pass[0].relation, [...phraseColumns, 'fires'], rows);
  });
  // A test of the text would go down into the scan, and build it once more for 2,048 rows at a time.
  return pick(filter(union(phrases), column('fires')), phraseColumns);
}

function phrase(rules: Pass, declared: readonly Declaration[]): Scalar[] {
  const [first] = rules;
  const [subject, , , graph] = first.terms;
  const pair = (rule: QuadRule): Scalar =>
    whereItFires(rule, expr`concat(${verb(rule, declared)}, ' ', ${object(rule, declared)})`);
  const said =
    rules.length === 1
      ? [verb(first, declared), whereItFires(first, object(first, declared))]
      : ['CAST(NULL AS VARCHAR)', expr`concat_ws(${duckdb.text(predicateBreak)}, ${rules.map(pair)})`];
  return [textOf(graph), textOf(subject), ...said, anyOf(rules.map(({ needs }) => allPresent(needs)))];
}

function verb({ terms: [, term] }: QuadRule, declared: readonly Declaration[]): Scalar {
  if (typeof term !== 'string') return shortPredicate(textOf(term), declared, term.prefix);
  return textOf(term === rdfType ? 'a' : shortConstant(term, declared));
}

function object({ terms: [, , term] }: QuadRule, declared: readonly Declaration[]): Scalar {
  if (typeof term === 'string') return textOf(shortConstant(term, declared));
  if (term.prefix === '') return shortObject(textOf(term), declared);
  if (!term.prefix.startsWith('"')) return shortIri(textOf(term), declared, term.prefix);
  return textOf({ ...term, suffix: shortConstant(term.suffix, declared) });
}
