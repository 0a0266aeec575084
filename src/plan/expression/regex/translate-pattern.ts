import type { DialectName } from '../../../relation/dialect.js';
import {
  bracketed,
  type CharacterSet,
  codePoint,
  escapedSet,
  forJavaScript,
  literalCharacter,
  spelledOut,
} from './character-class.js';

export interface Pattern {
  readonly source: string;
  readonly groups: number;
  /** The one text that it matches, if it has no operators. */
  readonly literal?: string;
  /** It can match an empty text in more than one place, which the engines step over differently. */
  readonly matchesBetween: boolean;
}

type Flavour = DialectName | 'javascript';

const word = '[A-Za-z0-9_]';

const assertions: Readonly<Record<string, Record<Flavour, string>>> = {
  '^': { duckdb: '\\A', spark: '\\A', javascript: '(?:^)' },
  $: { duckdb: '\\z', spark: '\\z', javascript: '(?:$)' },
  'm^': { duckdb: '(?m:^)', spark: '(?<![^\\n])', javascript: '(?:^)' },
  m$: { duckdb: '(?m:$)', spark: '(?![^\\n])', javascript: '(?:$)' },
  '\\b': { duckdb: '\\b', spark: `(?:(?<=${word})(?!${word})|(?<!${word})(?=${word}))`, javascript: '(?:)' },
};

const ignoringCase: Record<DialectName, string> = { duckdb: '(?i)', spark: '(?iu)' };

const controls: Readonly<Record<string, string>> = { n: '\n', r: '\r', t: '\t', f: '\f' };

const tokens = /\\[pP]\{[^}]*\}|\\u[\da-fA-F]{4}|\\x[\da-fA-F]{2}|\\x\{[\da-fA-F]+\}|\\.|./gsu;

/** RE2's limit. */
const mostRepeats = 1000;

function characterOf(token: string): string {
  if (!token.startsWith('\\')) return literalCharacter(token);
  if (/^\\[ux]./.test(token)) return codePoint(Number.parseInt(token.replace(/[\\ux{}]/g, ''), 16));
  const character = token.slice(1);
  if (/^[1-9]$/.test(character)) throw new SyntaxError('back-references are not supported');
  if (/^[A-Za-z0]?$/.test(character) && !controls[character]) throw new SyntaxError(`${token} is not an escape`);
  return literalCharacter(controls[character] ?? character);
}

const setOf = (token: string): CharacterSet | undefined => (token.startsWith('\\') ? escapedSet(token) : undefined);

/** Reads a class from after its `[`, and takes its tokens off the list. */
function characterClass(rest: string[]): string {
  const negated = rest[0] === '^' && !!rest.shift();
  const sets: CharacterSet[] = [];
  let subtracted = '';
  for (let token = rest.shift(); token !== ']' || sets.length === 0; token = rest.shift()) {
    if (token === undefined) throw new SyntaxError('a [ is not closed');
    if (token === '[' && rest[0] === ':') throw new SyntaxError('POSIX classes are not supported');
    const set = setOf(token);
    if (token === '-' && rest[0] === '[') {
      rest.shift();
      subtracted = `(?!${characterClass(rest)})`;
    } else if (set) sets.push(set);
    else if (rest[0] === '-' && rest[1] && !/^[[\]]$/.test(rest[1]) && !setOf(rest[1])) {
      sets.push({ inside: `${characterOf(token)}-${characterOf(rest.splice(0, 2)[1] as string)}` });
    } else sets.push({ inside: characterOf(token) });
  }
  if (!subtracted && !sets.some((set) => set.negated))
    return bracketed({ inside: sets.map(({ inside }) => inside).join(''), negated });
  return bracketed({ inside: spelledOut(`^${subtracted}(?${negated ? '!' : '='}${sets.map(bracketed).join('|')})`) });
}

/** Each piece is an operator, a character or a class as all flavours write it, or a key of `assertions`. */
function piecesOf(pattern: string, flags: string): string[] {
  if (flags.includes('q')) return [...pattern].map(literalCharacter);
  const rest: string[] = pattern.match(tokens) ?? [];
  const pieces: string[] = [];
  for (let token = rest.shift(); token !== undefined; token = rest.shift()) {
    const ahead = rest.slice(0, 12).join('');
    const [count] = (token === '{' && /^\d+(?:,\d*)?\}/.exec(ahead)) || [];
    const set = setOf(token);
    if (flags.includes('x') && /^[ \t\n\r]$/.test(token)) continue;
    if (token === '[') pieces.push(characterClass(rest));
    else if (token === '(' && rest[0] === '?') {
      if (rest[1] !== ':') throw new SyntaxError('look-around, and other groups that start with (?, are not supported');
      pieces.push(token + rest.splice(0, 2).join(''));
    } else if (count) {
      if (count.split(/\D/).some((bound) => Number(bound) > mostRepeats))
        throw new SyntaxError(`a count is over ${mostRepeats}`);
      pieces.push(token + rest.splice(0, count.length).join(''));
    } else if (token === '^' || token === '$') pieces.push(flags.includes('m') ? `m${token}` : token);
    else if (token === '.') pieces.push(flags.includes('s') ? '[\\s\\S]' : '[^\\n\\r]');
    else if (token === '\\b' || '()|*+?'.includes(token)) pieces.push(token);
    else pieces.push(set ? bracketed(set) : characterOf(token));
  }
  return pieces;
}

/** Rewrites an XPath regular expression so that it means the same on the engine. Throws a `SyntaxError`. */
export function translatePattern(written: string, writtenFlags: string, dialect: DialectName): Pattern {
  const [inline = '', inlineFlags = ''] = (!writtenFlags.includes('q') && /^\(\?([imsx]+)\)/.exec(written)) || [];
  const flags = writtenFlags + inlineFlags;
  if (/[^imsxq]/.test(flags)) throw new SyntaxError('the flags are i, m, s, x and q');
  const pieces = piecesOf(written.slice(inline.length), flags);
  const spelled = (flavour: Flavour): string => pieces.map((piece) => assertions[piece]?.[flavour] ?? piece).join('');
  const checked = new RegExp(forJavaScript(spelled('javascript')), 'u');
  const points = pieces.map((piece) => /^[A-Za-z0-9]$|^\\x\{(\w+)\}$/.exec(piece));
  const isLiteral = pieces.length > 0 && !flags.includes('i') && points.every(Boolean);
  const isAnchored = (pieces[0] === '^' && !pieces.includes('|')) || pieces.join('') === '$';
  return {
    source: (flags.includes('i') ? ignoringCase[dialect] : '') + spelled(dialect),
    groups: pieces.filter((piece) => piece === '(').length,
    literal: isLiteral
      ? points.map((point) => (point?.[1] ? String.fromCodePoint(Number.parseInt(point[1], 16)) : point?.[0])).join('')
      : undefined,
    matchesBetween: checked.test('') && !isAnchored,
  };
}
