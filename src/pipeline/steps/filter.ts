import { randomUUID } from 'node:crypto';
import type { Expression } from '../../mapping/mapping.js';
import { compileExpression } from '../../plan/expression/compile-expression.js';
import type { ExpressionContext } from '../../plan/expression/context.js';
import { effectiveBoolean } from '../../plan/expression/effective-boolean.js';
import { termValue } from '../../plan/expression/term-value.js';
import { Scope } from '../../plan/scope.js';
import { currentDateTime } from '../../rdf/term.js';
import { scan } from '../../relation/build.js';
import { countWhere } from '../../relation/conditions.js';
import type { Sql } from '../../relation/dialect.js';
import type { Relation } from '../../relation/relation.js';
import { toSql } from '../../relation/to-sql.js';
import { type Flow, held, kept, type Workspace } from '../flow.js';

const columns = { s: 's', p: 'p', o: 'o', c: 'g' };

/** SPARQL's FILTER: a quad stays where the expression is true, and an error is false. */
export async function filter(input: Flow, expression: Expression, workspace: Workspace): Promise<Flow> {
  const { dialect } = workspace;
  const facts = new Map<Sql, boolean>();
  const [job, now] = [randomUUID(), currentDateTime()];
  const compile = (quads: Sql): { scope: Scope; test: Sql } => {
    const scope = new Scope(dialect, `(${quads}) AS quads`, facts);
    const context: ExpressionContext = {
      scope,
      variables: new Map(Object.entries(columns).map(([name, column]) => [name, termValue(column, { scope })])),
      column: () => undefined,
      rowNumber: dialect.hash(Object.values(columns)),
      seeds: { job, source: 'filter' },
      now,
      relativeIris: 'resolve',
      percentEncode: true,
      decimalMark: '.',
    };
    return { scope, test: effectiveBoolean(compileExpression(expression, context), context).sql };
  };
  const keeping = (quads: Relation): Relation => {
    const { scope, test } = compile(toSql(quads, dialect));
    const select = `SELECT * FROM (SELECT *, ${test} AS keep FROM ${scope.from([test])}) AS tested WHERE keep`;
    return scan({ kind: 'select', select }, quads.columns);
  };
  for (let flow = input; ; ) {
    const { scope } = compile(toSql(flow.relation, dialect));
    const questions = [...scope.questions];
    if (questions.length === 0) return kept(flow, keeping);
    // Arithmetic is compiled for the sizes of the numbers that it meets, which takes a look at them.
    if (!flow.isHeld) flow = await held(flow, workspace);
    else {
      const counts = questions.map((question, at) => `${countWhere(question)} AS q${at}`);
      const [row] = await workspace.query(
        scan(
          { kind: 'select', select: `SELECT ${counts.join(', ')} FROM ${scope.from(questions)}` },
          questions.map((_, at) => `q${at}`),
        ),
      );
      for (const [at, question] of questions.entries()) facts.set(question, row?.[`q${at}`] !== '0');
    }
  }
}
