import type { IToken } from '@traqula/chevrotain';
import type { Step } from '../mapping.js';
import { invalidMapping, unsupported } from '../mapping-errors.js';
import { argumentList, expression, primaryExpression } from './expression-rules.js';
import { constantString } from './function-call.js';
import type { GrammarRule } from './parse-context.js';
import * as t from './tokens.js';

/** `AS ?name)`, which binds the name for what follows. */
const target: GrammarRule<string> = {
  name: 'target',
  impl:
    ({ ACTION, CONSUME }) =>
    (context) => {
      CONSUME(t.keywords.AS);
      const token: IToken = CONSUME(t.variable);
      CONSUME(t.symbols[')']);
      return ACTION(() => {
        const name = token.image.slice(1);
        if (context.bound.has(name) || name === '_ROW_NUMBER_') {
          invalidMapping(`${token.image} is already bound.`, context.place(token), 'Give this value another name.');
        }
        context.bound.add(name);
        return name;
      });
    },
};

const bind: GrammarRule<Step> = {
  name: 'bind',
  impl:
    ({ CONSUME, SUBRULE }) =>
    () => {
      CONSUME(t.keywords.BIND);
      CONSUME(t.symbols['(']);
      return { kind: 'bind', expression: SUBRULE(expression), variable: SUBRULE(target) };
    },
};

const filter: GrammarRule<Step> = {
  name: 'filter',
  impl:
    ({ CONSUME, SUBRULE }) =>
    () => {
      CONSUME(t.keywords.FILTER);
      return { kind: 'filter', expression: SUBRULE(primaryExpression) };
    },
};

const unnest: GrammarRule<Step> = {
  name: 'unnest',
  impl:
    ({ ACTION, CONSUME, SUBRULE }) =>
    (context) => {
      CONSUME(t.keywords.UNNEST);
      CONSUME(t.symbols['(']);
      const name = CONSUME(t.word);
      const values = SUBRULE(argumentList);
      const variable = SUBRULE(target);
      return ACTION(() => {
        const [place, hint] = [context.place(name), 'Write UNNEST(split(?tags, "|") AS ?tag).'];
        const [text, second] = values;
        if (name.image.toLowerCase() !== 'split') unsupported(`UNNEST of ${name.image}`, place, hint);
        if (!text || values.length !== 2) return invalidMapping('split takes a text and a separator.', place, hint);
        const separator = constantString(second, 'The separator', place);
        if (separator === '') invalidMapping('The separator is empty.', place, hint);
        return { kind: 'unnest', variable, text, separator };
      });
    },
};

export const steps: GrammarRule<Step[]> = {
  name: 'steps',
  impl:
    ({ CONSUME, MANY, OPTION, OR, SUBRULE }) =>
    () => {
      const found: Step[] = [];
      CONSUME(t.symbols['{']);
      MANY(() => {
        found.push(OR([bind, filter, unnest].map((rule) => ({ ALT: () => SUBRULE(rule) }))));
        OPTION(() => CONSUME(t.symbols['.']));
      });
      CONSUME(t.symbols['}']);
      return found;
    },
};

export const stepRules = [target, bind, filter, unnest, steps];
