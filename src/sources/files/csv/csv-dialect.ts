export interface CsvDialect {
  readonly separator: string;
  /** Empty where cells are never quoted. */
  readonly quote: string;
  readonly escape?: string;
  /** In a record that has a space after each separator, that space is no part of the next cell. */
  readonly spaced: boolean;
}

/** Whether this is RFC 4180, but for its one-byte separator. */
export const isStandard = ({ separator, quote, escape: mark, spaced }: CsvDialect): boolean =>
  Buffer.byteLength(separator) === 1 && separator !== ' ' && quote === '"' && mark === undefined && !spaced;

/** The text as a regular expression, inside a character class or outside one. */
export const literally = (text: string): string =>
  text.replace(/./gs, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** A pattern for what stands between a cell's quotes. `escapes` is the quantifier of its escapes. */
export function quotedBody({ quote, escape: mark = '' }: Pick<CsvDialect, 'quote' | 'escape'>, escapes = '*'): string {
  const ordinary = `[^${literally(quote + mark)}]*`;
  return `${ordinary}(?:(?:${literally(quote + quote)}${mark && `|${literally(mark)}[^]`})${ordinary})${escapes}`;
}
