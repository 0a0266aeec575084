import type { QuadRule, QuadTerm } from '../plan/plan.js';
import { concatSql } from '../plan/term-sql.js';
import { extend, filter, group, project, sort, union, wherePresent } from '../relation/build.js';
import type { Dialect } from '../relation/dialect.js';
import { quad } from '../relation/quads/quads.js';
import type { Relation } from '../relation/relation.js';
import { column, expr, type Scalar } from '../relation/scalar.js';
import type { Engine } from './engine.js';

/** Rows of one mapping that share a subject and give it different values of a property. Terms are N-Triples. */
export interface Disagreement {
  readonly mapping: string;
  readonly predicate: string;
  /** How many subjects have several values. */
  readonly subjects: number;
  /** The first of them, with two of its values. */
  readonly subject: string;
  readonly values: readonly [string, string];
}

export async function findDisagreements(
  engine: Engine,
  rules: readonly QuadRule[],
  mappings: readonly string[],
): Promise<Disagreement[]> {
  const { dialect } = engine;
  const varying = rules.filter(
    ({ subjectIsKey, terms: [subject, predicate, object] }) =>
      !subjectIsKey && typeof subject !== 'string' && typeof predicate === 'string' && typeof object !== 'string',
  );
  if (varying.length === 0) return [];
  const found = union(varying.map((rule, at) => extend(disagreeing(rule, dialect), { place: String(at) })));
  const rows = await engine.query(sort(filter(found, expr`${column('subjects')} > 0`), [column('place')]));
  return rows.map(({ place, subjects, subject, low, high }) => {
    const { run, terms } = varying[Number(place)] as QuadRule;
    return {
      mapping: mappings[run as number] as string,
      predicate: terms[1] as string,
      subjects: Number(subjects),
      subject: subject as string,
      values: [low as string, high as string],
    };
  });
}

/** One row: how many `subjects` have several values, and the first `subject` with its `low` and `high` ones. */
function disagreeing({ relation, needs, terms: [subject, , object, graph] }: QuadRule, dialect: Dialect): Relation {
  const { s, o } = quad;
  const text = (term: QuadTerm): Scalar => concatSql([term], dialect);
  const pairs = project(wherePresent(relation, needs), { s: text(subject), o: text(object), g: text(graph) });
  const several = group(
    pairs,
    ['s', 'g'],
    { low: expr`min(${o})`, high: expr`max(${o})` },
    expr`min(${o}) <> max(${o})`,
  );
  const ofFirst = (name: string): Scalar => expr`min_by(${column(name)}, ${s})`;
  return group(several, [], {
    subjects: 'count(*)',
    subject: expr`min(${s})`,
    low: ofFirst('low'),
    high: ofFirst('high'),
  });
}
