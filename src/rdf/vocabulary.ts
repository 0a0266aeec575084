export const RDF = 'http://www.w3.org/1999/02/22-rdf-syntax-ns#';
export const RDFS = 'http://www.w3.org/2000/01/rdf-schema#';
export const XSD = 'http://www.w3.org/2001/XMLSchema#';
export const OWL = 'http://www.w3.org/2002/07/owl#';

export type Prefixes = Readonly<Record<string, string>>;

/** What a new Stardog database knows, so its users' mappings do not declare them. */
export const defaultPrefixes: Prefixes = {
  '': 'http://api.stardog.com/',
  rdf: RDF,
  rdfs: RDFS,
  xsd: XSD,
  owl: OWL,
  stardog: 'tag:stardog:api:',
  so: 'https://schema.org/',
};
