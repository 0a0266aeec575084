import type { SparqlFunction } from './sparql-function.js';

export const functions: ReadonlyMap<string, SparqlFunction> = new Map();
