import type { QuadRule } from '../plan/plan.js';
import { concatSql } from '../plan/term-sql.js';
import { allPresent, unionAll } from '../relation/conditions.js';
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
  const selects = varying.map(({ relation, needs, terms: [subject, , object, graph] }, at) => {
    const [s, o, g] = [subject, object, graph].map((term) => concatSql([term], dialect));
    const pairs = `SELECT ${s} AS s, ${o} AS o, ${g} AS g FROM ${relation} WHERE ${allPresent(needs)}`;
    return `SELECT ${at} AS place, count(*) AS subjects, min(s) AS subject, min_by(low, s) AS low, min_by(high, s) AS high
FROM (SELECT s, min(o) AS low, max(o) AS high FROM (${pairs}) AS pairs GROUP BY s, g HAVING min(o) <> max(o)) AS several`;
  });
  const rows = await engine.query(`SELECT * FROM (${unionAll(selects)}) AS found WHERE subjects > 0 ORDER BY place`);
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
