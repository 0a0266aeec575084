import { randomUUID } from 'node:crypto';
import type { Expression } from '../../mapping/mapping.js';
import { compileExpression } from '../../plan/expression/compile-expression.js';
import type { ExpressionContext } from '../../plan/expression/context.js';
import { effectiveBoolean } from '../../plan/expression/effective-boolean.js';
import { termValue } from '../../plan/expression/term-value.js';
import { Scope } from '../../plan/scope.js';
import { currentDateTime } from '../../rdf/term.js';
import { extend, group, filter as where } from '../../relation/build.js';
import { countWhere } from '../../relation/conditions.js';
import { quad } from '../../relation/quads/quads.js';
import type { Relation } from '../../relation/relation.js';
import { column, type Scalar, type Sql, sqlOf } from '../../relation/scalar.js';
import { type Flow, held, kept, type Workspace } from '../flow.js';

const columns = { s: quad.s, p: quad.p, o: quad.o, c: quad.g };

/** SPARQL's FILTER: a quad stays where the expression is true, and an error is false. */
export async function filter(input: Flow, expression: Expression, workspace: Workspace): Promise<Flow> {
  const { dialect } = workspace;
  const facts = new Map<Sql, boolean>();
  const [job, now] = [randomUUID(), currentDateTime()];
  const compile = (quads: Relation): { scope: Scope; test: Scalar } => {
    const scope = new Scope(dialect, quads, facts);
    const context: ExpressionContext = {
      scope,
      variables: new Map(Object.entries(columns).map(([name, term]) => [name, termValue(term, { scope })])),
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
    const { scope, test } = compile(quads);
    return where(extend(scope.from([test]), { keep: test }), column('keep'));
  };
  for (let flow = input; ; ) {
    const { scope } = compile(flow.relation);
    const { questions } = scope;
    if (questions.length === 0) return kept(flow, keeping);
    // Arithmetic is compiled for the sizes of the numbers that it meets, which takes a look at them.
    if (!flow.isHeld) flow = await held(flow, workspace);
    else {
      const counts = new Map(questions.map((question, at) => [`q${at}`, countWhere(question)]));
      const [row] = await workspace.query(group(scope.from(questions), [], counts));
      for (const [at, question] of questions.entries()) facts.set(sqlOf(question), row?.[`q${at}`] !== '0');
    }
  }
}
