export interface SparqlToken {
  readonly kind: 'comment' | 'iri' | 'string' | 'word' | 'symbol';
  readonly text: string;
  readonly start: number;
}

const quoted = (mark: string): string =>
  String.raw`${mark}{3}(?:[^${mark}\\]+|\\[^]?|${mark}(?!${mark}{2}))*(?:${mark}{3})?|${mark}(?:[^${mark}\\\r\n]+|\\.?)*${mark}?`;
const nameCharacter = String.raw`[\w:%\u00b7-\uffff-]`;
const kinds = ['comment', 'iri', 'string', 'word', 'symbol'] as const;
const token = new RegExp(
  [
    String.raw`(#[^\r\n]*)`,
    String.raw`(<[^\x00-\x20<>"{}|^\x60]*>)`,
    `(${quoted('"')}|${quoted("'")})`,
    // A variable, a number, a boolean (which a dot may follow), or a keyword or prefixed name, which may hold dots.
    String.raw`([?$@][\w\u00b7-\uffff]+|[\d-]+|(?:true|false)(?=\.)|(?!\.)(?:${nameCharacter}+|\\.|\.(?=${nameCharacter}))+)`,
    String.raw`(\S)`,
  ].join('|'),
  'g',
);

/**
 * Tells comments, strings, IRIs and words apart, in linear time, and refuses nothing. A full parser would also refuse
 * each store's own extensions, which must pass.
 */
export function* scanSparql(text: string): Generator<SparqlToken> {
  for (const match of text.matchAll(token)) {
    const kind = kinds.find((_, index) => match[index + 1] !== undefined) ?? 'symbol';
    yield { kind, text: match[0], start: match.index };
  }
}

export const unescapeCodePoints = (text: string): string =>
  text.replace(/\\u([\da-fA-F]{4})|\\U(00(?:0[\da-fA-F]|10)[\da-fA-F]{4})/g, (_, short, long) =>
    String.fromCodePoint(Number.parseInt(short ?? long, 16)),
  );
