/** The name inside a delimited SQL identifier. Undefined for one without quotes. */
export function delimitedName(identifier: string): string | undefined {
  const [, quote, name] = /^(["`])(.+)\1$/s.exec(identifier) ?? [];
  return quote && name?.replaceAll(quote + quote, quote);
}
