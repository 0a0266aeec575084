import { scanSparql } from '../../rdf/scan-sparql.js';
import { badParameter } from './bad-parameter.js';
import { type Edit, editText, insertAt } from './edit-text.js';

/** Each IRI is in angle brackets. */
export interface UpdateGraphs {
  readonly insert?: string;
  readonly remove?: string;
  /** The clauses to put before each WHERE, or nothing. */
  readonly using: string;
}

const plainWords = new Set(['PREFIX', 'BASE', 'INSERT', 'DELETE', 'DATA', 'WHERE', 'USING', 'NAMED']);

/** Writes into an update the graphs that its parameters name. It needs no tree, so the update may be of any length. */
export function placeGraphs(text: string, { insert, remove, using }: UpdateGraphs): string {
  const edits: Edit[] = [];
  let [depth, opened, whereStart] = [0, 0, 0];
  /** The keywords since the last block or operation. */
  let words = '';
  for (const token of scanSparql(text)) {
    if (token.text === '{' && depth++ === 0) opened = token.start;
    else if (token.text === '}' && --depth === 0) {
      const [block, end] = [text.slice(opened, token.start + 1), token.start + 1];
      if (/DELETE WHERE $/.test(words)) {
        // Only the long form has a place for USING, and for a graph of the template's own.
        edits.push({ start: whereStart, end, text: `${inGraph(block, remove)} ${using}WHERE ${block}` });
      } else if (/WHERE $/.test(words)) edits.push(insertAt(whereStart, ` ${using}`));
      else edits.push({ start: opened, end, text: inGraph(block, /DELETE /.test(words) ? remove : insert) });
      words = '';
    } else if (depth === 0 && token.text === ';') words = '';
    else if (depth === 0 && /^[a-z]+$/i.test(token.text)) {
      const word = token.text.toUpperCase();
      const hint = 'Name the graphs in the update alone.';
      if (using && (word === 'USING' || word === 'WITH')) {
        throw badParameter('using-graph-uri or using-named-graph-uri', `the update has its own ${word}`, hint);
      }
      if ((insert || remove) && !plainWords.has(word)) {
        throw badParameter(insert ? 'insert-graph-uri' : 'remove-graph-uri', `the update has ${word}`, hint);
      }
      if (word === 'WHERE') whereStart = token.start;
      words += `${word} `;
    }
  }
  return editText(text, edits);
}

/** Puts into `graph` the triples of a block of quads that are in no GRAPH. */
function inGraph(block: string, graph: string | undefined): string {
  if (graph === undefined) return block;
  const edits: Edit[] = [];
  let state: 'between' | 'triples' | 'graph' = 'between';
  for (const { kind, text, start } of scanSparql(block)) {
    if (start === 0 || kind === 'comment') continue;
    if (state === 'graph') state = text === '}' ? 'between' : 'graph';
    else if (text === '}' || /^graph$/i.test(text)) {
      if (state === 'triples') edits.push(insertAt(start, ' } '));
      state = 'graph';
    } else if (state === 'between' && text !== '.') {
      edits.push(insertAt(start, ` GRAPH ${graph} { `));
      state = 'triples';
    }
  }
  return editText(block, edits);
}
