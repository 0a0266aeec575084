import { OWL, RDF, RDFS } from '../rdf/vocabulary.js';

export const VOID = 'http://rdfs.org/ns/void#';

// Each gives a term's canonical text.
export const rdf = (name: string): string => `<${RDF}${name}>`;
export const rdfs = (name: string): string => `<${RDFS}${name}>`;
export const owl = (name: string): string => `<${OWL}${name}>`;
