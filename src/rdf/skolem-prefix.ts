/** What stands before a blank node's label in the IRI that replaces it. RDF 1.1 Concepts, section 3.5. */
export function skolemPrefix(base: string | undefined): string {
  const origin = base !== undefined && URL.canParse(base) && /^https?:\/\//i.test(base) && new URL(base).origin;
  return origin ? `${origin}/.well-known/genid/` : 'urn:quadrille:genid:';
}
