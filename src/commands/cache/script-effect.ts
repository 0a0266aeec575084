import { graphReferences, replaceGraphs } from '../../rdf/graph-references.js';
import { type SparqlToken, scanSparql } from '../../rdf/scan-sparql.js';

const replacing = [
  /\b(?:CLEAR|DROP) (?:SILENT )?(?:GRAPH <cache>|NAMED|ALL)/,
  /\b(?:COPY|MOVE) [^;]* TO (?:GRAPH )?<cache>/,
  /\bDELETE WHERE \{ GRAPH <cache> \{ \? \? \? (?:\. )?\}/,
  /\bDELETE \{ (?:GRAPH <cache> \{ )?\? \? \? (?:\. )?\} (?:\} )?WHERE \{ (?:GRAPH <cache> \{ )?\? \? \? (?:\. )?\} ?\}? ?(?:;|$)/,
];

/** What a refresh script can do to its cache `iri`, by its text: clear it whole, take some triples out, or only add. */
export function scriptEffect(script: string, iri: string): 'replaces' | 'edits' | 'adds' {
  const inFull = replaceGraphs(script, graphReferences(script), (graph) => graph);
  const outline = ({ kind, text }: SparqlToken): string[] => {
    if (kind === 'comment') return [];
    if (text === `<${iri}>`) return ['<cache>'];
    if (kind === 'symbol' || /^[a-z]+$/i.test(text)) return [text.toUpperCase()];
    return [/^[?$]/.test(text) ? '?' : '_'];
  };
  const words = [...scanSparql(inFull)].flatMap(outline).join(' ');
  if (replacing.some((pattern) => pattern.test(words))) return 'replaces';
  return /\b(?:DELETE|CLEAR|DROP|COPY|MOVE)\b/.test(words) ? 'edits' : 'adds';
}
