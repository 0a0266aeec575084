import { byFile, type Witness } from '../plan/expression/evidence.js';
import type { Inquiry } from '../plan/surveys.js';
import { group } from '../relation/build.js';
import { expr, type Sql, sqlOf } from '../relation/scalar.js';
import type { Engine } from './engine.js';

/** Finds, in one pass, the first value of each file that has each label. The result is by the SQL of each question's `label`. */
export async function findWitnesses(
  engine: Engine,
  { scope, rowNumber, files, questions }: Inquiry,
): Promise<Map<Sql, Witness[]>> {
  const sought = questions.flatMap((question) =>
    question.labels.map((label) => {
      const row = expr`CASE WHEN ${scope.define(question.label)} = '${label}' THEN ${rowNumber} END`;
      return { question, label, row };
    }),
  );
  const file = byFile(
    rowNumber,
    files.map(({ firstRow }, at) => ({ firstRow, result: String(at) })),
  );
  const items = new Map(
    sought.flatMap(({ question, row }, at) => [
      [`row_${at}`, expr`min(${row})`],
      [`value_${at}`, expr`min_by(${question.shown ?? question.text}, ${row})`],
    ]),
  );
  const rows = await engine.query(group(scope.from([...items.values()]), files.length > 1 ? { file } : [], items));
  const answers = new Map(questions.map(({ label }): [Sql, Witness[]] => [sqlOf(label), []]));
  for (const found of rows) {
    const file = Number(found.file ?? 0);
    for (const [at, { question, label }] of sought.entries()) {
      const value = found[`value_${at}`];
      const row = Number(found[`row_${at}`]) - (files[file]?.firstRow ?? 1) + 1;
      if (typeof value === 'string') answers.get(sqlOf(question.label))?.push({ question, label, file, row, value });
    }
  }
  return answers;
}
