/** A set of characters, as the inside of a class that RE2 and Java read alike. */
export interface CharacterSet {
  readonly inside: string;
  readonly negated?: boolean;
}

export const codePoint = (point: number): string => `\\x{${point.toString(16)}}`;

export const literalCharacter = (character: string): string =>
  /^[A-Za-z0-9]$/.test(character) ? character : codePoint(character.codePointAt(0) ?? 0);

export const forJavaScript = (pattern: string): string => pattern.replaceAll('\\x{', '\\u{');

export const bracketed = ({ inside, negated }: CharacterSet): string => `[${negated ? '^' : ''}${inside}]`;

const nameStart = '\\p{L}_:';

/** `\w` has the underscore, as in every engine that mappings were written for, though not in XSD. */
const shorthands: Readonly<Record<string, string>> = {
  d: '\\p{Nd}',
  s: ' \\t\\n\\r',
  w: '\\p{L}\\p{M}\\p{Nd}_',
  i: nameStart,
  c: `${nameStart}\\p{M}\\p{Nd}.\\-\\x{b7}`,
};

const blocks: Readonly<Record<string, string>> = {
  ASCII: '\\x{0}-\\x{7f}',
  IsBasicLatin: '\\x{0}-\\x{7f}',
  'IsLatin-1Supplement': '\\x{80}-\\x{ff}',
  'IsLatinExtended-A': '\\x{100}-\\x{17f}',
  'IsLatinExtended-B': '\\x{180}-\\x{24f}',
  IsCombiningDiacriticalMarks: '\\x{300}-\\x{36f}',
  IsGreek: '\\x{370}-\\x{3ff}',
  IsCyrillic: '\\x{400}-\\x{4ff}',
  IsHebrew: '\\x{590}-\\x{5ff}',
  IsArabic: '\\x{600}-\\x{6ff}',
  IsHiragana: '\\x{3040}-\\x{309f}',
  IsKatakana: '\\x{30a0}-\\x{30ff}',
  IsCJKUnifiedIdeographs: '\\x{4e00}-\\x{9fff}',
};

/** The set that `\d`, `\W` or `\p{Lu}` stands for. Undefined for any other escape. */
export function escapedSet(escaped: string): CharacterSet | undefined {
  const letter = escaped.charAt(1);
  const negated = letter !== letter.toLowerCase();
  const [, name] = /^\\p\{(.*)\}$/i.exec(escaped) ?? [];
  if (name === undefined) {
    const inside = shorthands[letter.toLowerCase()];
    return inside === undefined ? undefined : { inside, negated };
  }
  if (Object.hasOwn(blocks, name)) return { inside: blocks[name] as string, negated };
  if (/^[LMNPSZ][a-z]?$|^C[cfo]$/.test(name)) return { inside: `\\${letter}{${name}}` };
  // The engines differ on unassigned characters, and on how a script is named.
  return { inside: spelledOut(/^Cn?$/.test(name) ? `\\p{${name}}` : `\\p{Script=${name}}`), negated };
}

/** The code points that a JavaScript pattern for one character matches, as ranges. RE2 cannot subtract classes. */
export function spelledOut(pattern: string): string {
  const member = new RegExp(forJavaScript(pattern), 'u');
  const isMember = (point: number): boolean =>
    point <= 0x10ffff && (point < 0xd800 || point > 0xdfff) && member.test(String.fromCodePoint(point));
  let ranges = '';
  for (let point = 0; point <= 0x10ffff; point++) {
    if (!isMember(point)) continue;
    const first = point;
    while (isMember(point + 1)) point++;
    ranges += `${codePoint(first)}-${codePoint(point)}`;
  }
  if (!ranges) throw new SyntaxError('a class has no characters');
  return ranges;
}
