import type { IToken } from '@traqula/chevrotain';
import type { Place } from '../../errors/quadrille-error.js';
import { call } from '../build-expression.js';
import { checkLimit } from '../limits.js';
import type { Expression } from '../mapping.js';
import { syntaxError } from '../mapping-errors.js';
import { castCall, checkFunctionName, functionCall } from './function-call.js';
import type { GrammarRule } from './parse-context.js';
import { booleanLiteral, iriText, numberLiteral, rdfLiteral, variable } from './term-rules.js';
import * as t from './tokens.js';

/** An operator with what stands to its right: one operand, or the list of an IN. */
interface Operation {
  readonly name: string;
  readonly operands: readonly Expression[];
  readonly place: Place;
}

const comparison = 3;
const precedences: Readonly<Record<string, number>> = { '||': 1, '&&': 2, '+': 4, '-': 4, '*': 5, '/': 5 };
const precedence = ({ name }: Operation): number => precedences[name] ?? comparison;

const heights = new WeakMap<Expression, number>();

/** A long chain of operators nests without brackets, and later stages recurse into it. */
function measured(node: Expression, children: readonly Expression[], place: Place): Expression {
  const height = 1 + children.reduce((most, child) => Math.max(most, heights.get(child) ?? 0), 0);
  checkLimit('nesting', height, place);
  heights.set(node, height);
  return node;
}

/** Precedence climbing. It takes from the end of `pending`, which is in reverse order. */
function climb(first: Expression, pending: Operation[], above: number): Expression {
  let [left, last] = [first, Number.POSITIVE_INFINITY];
  for (let next = pending.at(-1); next && precedence(next) > above; next = pending.at(-1)) {
    const { name, operands, place } = next;
    const level = precedence(next);
    if (last === comparison && level >= comparison) {
      syntaxError(`${name} cannot follow a comparison.`, place, 'Add brackets, or join the comparisons with &&.');
    }
    pending.pop();
    const right = name.endsWith('IN') ? operands : [climb(operands[0] as Expression, pending, level)];
    [left, last] = [measured(call(name, [left, ...right], place), [left, ...right], place), level];
  }
  return left;
}

export const expression: GrammarRule<Expression> = {
  name: 'expression',
  impl:
    ({ ACTION, CONSUME, MANY, OPTION, OR, SUBRULE, SUBRULE1 }) =>
    (context) => {
      const first = SUBRULE(unaryExpression);
      const operations: Operation[] = [];
      const add = (name: string, token: IToken, operands: readonly Expression[]): void =>
        ACTION(() => void operations.push({ name, operands, place: context.place(token) }));
      MANY(() =>
        OR([
          {
            ALT: () => {
              const operator = CONSUME(t.binaryOperator);
              add(operator.image, operator, [SUBRULE1(unaryExpression)]);
            },
          },
          {
            ALT: () => {
              const name = OPTION(() => CONSUME(t.keywords.NOT)) ? 'NOT IN' : 'IN';
              add(name, CONSUME(t.keywords.IN), SUBRULE(argumentList));
            },
          },
        ]),
      );
      return ACTION(() => climb(first, operations.reverse(), 0));
    },
};

const unaryExpression: GrammarRule<Expression> = {
  name: 'unaryExpression',
  impl:
    ({ ACTION, CONSUME, OPTION, OR, OR1, SUBRULE }) =>
    (context) => {
      const operator = OPTION(() => OR([{ ALT: () => CONSUME(t.sign) }, { ALT: () => CONSUME(t.symbols['!']) }]));
      const apply = (operand: Expression): Expression =>
        ACTION(() => {
          if (!operator) return operand;
          const place = context.place(operator);
          return measured(call(operator.image, [operand], place), [operand], place);
        });
      return OR1([
        { ALT: () => apply(SUBRULE(primaryExpression)) },
        {
          ALT: () => {
            const { image } = CONSUME(t.number);
            return operator && operator.image !== '!'
              ? numberLiteral(operator.image + image)
              : apply(numberLiteral(image));
          },
        },
      ]);
    },
};

export const argumentList: GrammarRule<Expression[]> = {
  name: 'argumentList',
  impl:
    ({ ACTION, CONSUME, MANY_SEP, SUBRULE }) =>
    (context) => {
      const values: Expression[] = [];
      const open = CONSUME(t.symbols['(']);
      ACTION(() => context.enter(open));
      MANY_SEP({ SEP: t.symbols[','], DEF: () => void values.push(SUBRULE(expression)) });
      CONSUME(t.symbols[')']);
      ACTION(() => context.leave());
      return values;
    },
};

export const primaryExpression: GrammarRule<Expression> = {
  name: 'primaryExpression',
  impl:
    ({ ACTION, CONSUME, CONSUME1, OPTION, OR, SUBRULE, SUBRULE1 }) =>
    (context) =>
      OR([
        { ALT: () => SUBRULE(variable) },
        { ALT: () => SUBRULE(rdfLiteral, false) },
        { ALT: () => booleanLiteral(CONSUME(t.boolean).image) },
        {
          ALT: () => {
            const name = CONSUME(t.word);
            const place = ACTION(() => context.place(name));
            ACTION(() => checkFunctionName(name.image, place));
            const values = SUBRULE(argumentList);
            return ACTION(() => measured(functionCall(name.image, values, place, context), values, place));
          },
        },
        {
          ALT: () => {
            const name = SUBRULE(iriText);
            const values = OPTION(() => SUBRULE1(argumentList));
            return ACTION(() => {
              const { text, place } = name;
              return values
                ? measured(castCall(text, values, place), values, place)
                : context.terms.iri(text, place, context);
            });
          },
        },
        {
          ALT: () => {
            const open = CONSUME(t.symbols['(']);
            ACTION(() => context.enter(open));
            const inner = SUBRULE(expression);
            CONSUME(t.symbols[')']);
            ACTION(() => context.leave());
            return inner;
          },
        },
        {
          ALT: () => {
            const not = CONSUME(t.keywords.NOT);
            const name = CONSUME1(t.word);
            return ACTION(() => {
              const place = context.place(not);
              if (/^exists$/i.test(name.image)) checkFunctionName(name.image, place);
              return syntaxError('NOT only comes before IN.', place, 'Negate a condition with !.');
            });
          },
        },
      ]),
};

export const expressionRules = [expression, unaryExpression, argumentList, primaryExpression];
