import { byFile, type Witness } from '../plan/expression/evidence.js';
import type { Inquiry } from '../plan/surveys.js';
import type { Sql } from '../relation/dialect.js';
import type { Engine } from './engine.js';

/** Finds, in one pass, the first value of each file that has each label. The result is by each question's `label`. */
export async function findWitnesses(
  engine: Engine,
  { scope, rowNumber, files, questions }: Inquiry,
): Promise<Map<Sql, Witness[]>> {
  const sought = questions.flatMap((question) =>
    question.labels.map((label) => {
      const row = `CASE WHEN ${scope.define(question.label)} = '${label}' THEN ${rowNumber} END`;
      return { question, label, row };
    }),
  );
  const file = byFile(
    rowNumber,
    files.map(({ firstRow }, at) => ({ firstRow, result: String(at) })),
  );
  const items = sought.flatMap(({ question, row }, at) => [
    `min(${row}) AS row_${at}`,
    `min_by(${question.text}, ${row}) AS value_${at}`,
  ]);
  const rows = await engine.query(
    `SELECT ${file} AS file, ${items.join(', ')} FROM ${scope.from(items)}${files.length > 1 ? ' GROUP BY 1' : ''}`,
  );
  const answers = new Map(questions.map(({ label }): [Sql, Witness[]] => [label, []]));
  for (const found of rows) {
    const file = Number(found.file);
    for (const [at, { question, label }] of sought.entries()) {
      const value = found[`value_${at}`];
      const row = Number(found[`row_${at}`]) - (files[file]?.firstRow ?? 1) + 1;
      if (typeof value === 'string') answers.get(question.label)?.push({ question, label, file, row, value });
    }
  }
  return answers;
}
