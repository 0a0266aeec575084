import type { Expression, Mapping } from '../mapping/mapping.js';

/** Stands for every column: a value that is new in each row tells all rows apart. */
export const wholeRow = '*';

/** For each rule, the names of the columns that decide its quad, through BINDs and FILTERs too. */
export function columnsTogether({ steps, rules }: Mapping): string[][] {
  const variables = new Map<string, string[]>();
  const columnsOf = (expression: Expression | string): string[] => {
    if (typeof expression === 'string') return [];
    switch (expression.kind) {
      case 'constant':
        return [];
      case 'column':
        return [expression.name];
      case 'variable':
        return variables.get(expression.name) ?? [];
      case 'rowNumber':
      case 'fresh':
        return [wholeRow];
      case 'cast':
        return columnsOf(expression.argument);
      case 'template':
        return allOf(expression.parts);
      case 'call':
        return allOf(expression.arguments);
    }
  };
  const allOf = (expressions: readonly (Expression | string)[]): string[] => [
    ...new Set(expressions.flatMap(columnsOf)),
  ];

  const filtered: string[] = [];
  for (const step of steps) {
    if (step.kind === 'filter') filtered.push(...columnsOf(step.expression));
    else variables.set(step.variable, columnsOf(step.kind === 'bind' ? step.expression : step.text));
  }
  return rules.map(({ subject, predicate, object, graph = '' }) => [
    ...filtered,
    ...(object.kind === 'join' ? [wholeRow] : allOf([subject, predicate, object, graph])),
  ]);
}
