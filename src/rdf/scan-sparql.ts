export interface SparqlToken {
  readonly kind: 'comment' | 'iri' | 'string' | 'word' | 'symbol';
  readonly text: string;
  readonly start: number;
}

const quoted = (mark: string): string =>
  String.raw`${mark}{3}(?:[^${mark}\\]+|\\[^]?|${mark}(?!${mark}{2}))*(?:${mark}{3})?|${mark}(?:[^${mark}\\\r\n]+|\\.?)*${mark}?`;
const nameCharacter = String.raw`[\w:%\u00b7-\uffff-]`;
/** Only the last may hold dots, so a dot after any other ends its triple. */
const words = [
  String.raw`[?$][\w\u00b7-\uffff]+`,
  String.raw`@[\w\u00b7-\uffff]+(?:-[a-zA-Z\d]+)*`,
  String.raw`-?\d+(?:\.\d*)?[eE][+-]?\d+|[\d-]+`,
  String.raw`(?:true|false)(?=\.)`,
  // A keyword or a prefixed name.
  String.raw`(?!\.)(?:${nameCharacter}+|\\.|\.+(?=${nameCharacter}|\\))+`,
];
const kinds = ['comment', 'iri', 'string', 'word', 'symbol'] as const;
const token = new RegExp(
  [
    String.raw`(#[^\r\n]*)`,
    String.raw`(<[^\x00-\x20<>"{}|^\x60]*>)`,
    `(${quoted('"')}|${quoted("'")})`,
    `(${words.join('|')})`,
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
