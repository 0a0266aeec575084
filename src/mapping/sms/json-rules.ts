import type { IToken } from '@traqula/chevrotain';
import type { JsonMember, JsonShape } from '../logical-source.js';
import { invalidMapping, syntaxError } from '../mapping-errors.js';
import type { GrammarRule, ParseContext } from './parse-context.js';
import { tokenText } from './term-rules.js';
import * as t from './tokens.js';

/** The variables seen so far in one sample document. */
type Seen = [seen: Set<string>];

function keyOf(token: IToken, seen: Set<string>, context: ParseContext): JsonMember['key'] {
  const text = token.tokenType === t.variable ? `?${token.image.slice(1)}` : tokenText(token, context);
  if (!/^\?./.test(text)) return text;
  const variable = text.slice(1);
  if (seen.has(variable)) {
    invalidMapping(`${text} stands twice in the sample document.`, context.place(token), 'Rename one of them.');
  }
  seen.add(variable);
  return { variable };
}

const jsonKey: GrammarRule<IToken> = {
  name: 'jsonKey',
  impl:
    ({ CONSUME, OR }) =>
    () =>
      OR([{ ALT: () => CONSUME(t.string) }, { ALT: () => CONSUME(t.variable) }]),
};

const jsonMembers: GrammarRule<JsonMember[], Seen> = {
  name: 'jsonMembers',
  impl:
    ({ ACTION, CONSUME, MANY, OPTION, SUBRULE }) =>
    (context, seen) => {
      const members: JsonMember[] = [];
      MANY(() => {
        const name = SUBRULE(jsonKey);
        const key = ACTION(() => keyOf(name, seen, context));
        // To the lexer, a lone colon is the empty prefix.
        const colon = CONSUME(t.prefixedName);
        ACTION(() => {
          if (colon.image !== ':') syntaxError('Expected ":" and a variable.', context.place(colon), leafHint);
        });
        members.push({ key, value: SUBRULE(jsonValue, seen) });
        OPTION(() => CONSUME(t.symbols[',']));
      });
      return members;
    },
};

const leafHint = 'Each value in the sample document is a variable, as in "name": "?name". Leave out the other members.';

const jsonContainer: GrammarRule<JsonShape, Seen> = {
  name: 'jsonContainer',
  impl:
    ({ ACTION, CONSUME, MANY_SEP, OR, SUBRULE }) =>
    (context, seen) => {
      const enter = (open: IToken): void => ACTION(() => context.enter(open));
      const shape = OR<JsonShape>([
        {
          ALT: () => {
            enter(CONSUME(t.symbols['{']));
            const members = SUBRULE(jsonMembers, seen);
            CONSUME(t.symbols['}']);
            return { kind: 'object', members };
          },
        },
        {
          ALT: () => {
            enter(CONSUME(t.symbols['[']));
            const items: JsonShape[] = [];
            MANY_SEP({ SEP: t.symbols[','], DEF: () => void items.push(SUBRULE(jsonValue, seen)) });
            CONSUME(t.symbols[']']);
            return items.length === 1 ? { kind: 'array', item: items[0] as JsonShape } : { kind: 'tuple', items };
          },
        },
      ]);
      ACTION(() => context.leave());
      return shape;
    },
};

const jsonValue: GrammarRule<JsonShape, Seen> = {
  name: 'jsonValue',
  impl:
    ({ ACTION, OR, SUBRULE }) =>
    (context, seen) =>
      OR<JsonShape>([
        { ALT: () => SUBRULE(jsonContainer, seen) },
        {
          ALT: () => {
            const leaf = SUBRULE(jsonKey);
            return ACTION(() => {
              const key = keyOf(leaf, seen, context);
              if (typeof key !== 'string') return { kind: 'value', ...key };
              return invalidMapping(`${leaf.image} is not a variable.`, context.place(leaf), leafHint);
            });
          },
        },
      ]),
};

/** The braces of `FROM JSON`, and the document in them. */
export const sampleDocument: GrammarRule<JsonShape> = {
  name: 'sampleDocument',
  impl:
    ({ ACTION, CONSUME, OR, SUBRULE }) =>
    () => {
      const seen = new Set<string>();
      CONSUME(t.symbols['{']);
      const shape = OR<JsonShape>([
        { ALT: () => SUBRULE(jsonContainer, seen) },
        {
          ALT: () => {
            const members = SUBRULE(jsonMembers, seen);
            return ACTION(() => {
              const [only, ...others] = members;
              const namesCollection =
                others.length === 0 && typeof only?.key === 'string' && only.value.kind === 'object';
              return namesCollection ? only.value : { kind: 'object', members };
            });
          },
        },
      ]);
      CONSUME(t.symbols['}']);
      return shape;
    },
};

export const jsonRules = [jsonKey, jsonMembers, jsonContainer, jsonValue, sampleDocument];
