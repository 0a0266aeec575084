import type { QuadRule, VaryingTerm } from '../plan/plan.js';
import { concatSql, varyingTerms } from '../plan/term-sql.js';
import { allOf, allPresent, anyOf, countWhere } from '../sql/conditions.js';
import type { Dialect, Sql } from '../sql/dialect.js';
import type { QuadSummary } from '../sql/quads.js';
import { type Answers, type Count, total } from './count-rows.js';

export interface Tally {
  readonly summary: QuadSummary;
  /** By the position of the mapping. */
  readonly triplesByRun: ReadonlyMap<number, number>;
  /** Without those that give no quad, the `needs` of those that give one in every row, and unused `escapes`. */
  readonly rules: readonly QuadRule[];
}

function hasBlankNode({ terms }: QuadRule): Sql {
  if (terms.some((term) => (typeof term === 'string' ? term : term.prefix).startsWith('_'))) return 'true';
  const whole = varyingTerms(terms).filter(({ prefix }) => prefix === '');
  return anyOf(whole.map(({ column }) => `substr(${column}, 1, 1) = '_'`));
}

/** Counts the quads of unique rules without building them: the counts to ask for, and how to read their answers. */
export function tallyQuads(
  rules: readonly QuadRule[],
  dialect: Dialect,
): { readonly counts: readonly Count[]; read(answers: Answers): Tally } {
  const occurrences = (from: Sql, { column }: VaryingTerm, character: string): Count => ({
    from,
    aggregate: countWhere(`contains(${column}, ${dialect.text(character)})`),
  });
  const escapeCounts = rules.flatMap(({ relation, terms }) =>
    varyingTerms(terms).flatMap((term) => term.escapes.map((character) => occurrences(relation, term, character))),
  );
  const withUsedEscapes = (
    { relation, terms: [subject, predicate, object, graph] }: QuadRule,
    answers: Answers,
  ): QuadRule['terms'] => {
    if (typeof object === 'string') return [subject, predicate, object, graph];
    const escapes = object.escapes.filter((character) => total(answers(occurrences(relation, object, character))) > 0);
    return [subject, predicate, { ...object, escapes }, graph];
  };
  const asked = rules.map((rule) => {
    const { relation: from, run, terms, needs } = rule;
    const [graph, fires, blank] = [terms[3], allPresent(needs), hasBlankNode(rule)];
    const aggregate = countWhere(fires);
    const counts = {
      rows: { from, aggregate: 'count(*)' },
      graphs: { from, aggregate, by: typeof graph === 'string' ? undefined : concatSql([graph], dialect) },
      runs: { from, aggregate, by: typeof run === 'number' ? undefined : `CAST(${run} AS ${dialect.textType})` },
      blank: { from, aggregate: countWhere(blank === 'false' ? blank : allOf([fires, blank])) },
    };
    return { rule, counts };
  });
  return {
    counts: [...asked.flatMap(({ counts }) => Object.values(counts)), ...escapeCounts],
    read(answers) {
      const graphs = new Map<string, number>();
      const triplesByRun = new Map<number, number>();
      const live: QuadRule[] = [];
      let blankQuads = 0;
      for (const { rule, counts } of asked) {
        const { run, terms } = rule;
        for (const [graph, quads] of answers(counts.graphs))
          add(graphs, typeof terms[3] === 'string' ? terms[3] : graph, quads);
        for (const [part, quads] of answers(counts.runs))
          add(triplesByRun, typeof run === 'number' ? run : Number(part), quads);
        blankQuads += total(answers(counts.blank));
        const quads = total(answers(counts.runs));
        const needs = quads === total(answers(counts.rows)) ? [] : rule.needs;
        if (quads > 0) live.push({ ...rule, needs, terms: withUsedEscapes(rule, answers) });
      }
      return {
        summary: { quads: total(graphs), blankQuads, graphs: Object.fromEntries(graphs) },
        triplesByRun,
        rules: live,
      };
    },
  };
}

function add<Key>(sums: Map<Key, number>, key: Key, count: number): void {
  if (count > 0) sums.set(key, (sums.get(key) ?? 0) + count);
}
