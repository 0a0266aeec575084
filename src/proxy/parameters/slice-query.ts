import { scanSparql } from '../../rdf/scan-sparql.js';
import { type Edit, editText, insertAt } from './edit-text.js';

/** Sets the outer query's LIMIT or OFFSET. As in Stardog, it takes the place of the query's own. */
export function sliceQuery(text: string, keyword: 'LIMIT' | 'OFFSET', count: number): string {
  const edits: Edit[] = [];
  let [depth, end] = [0, text.length];
  let isCount = false;
  for (const token of scanSparql(text)) {
    if (token.kind === 'comment') continue;
    const word = depth === 0 ? token.text.toUpperCase() : '';
    if (isCount || word === keyword) edits.push({ start: token.start, end: token.start + token.text.length, text: '' });
    if (word === 'VALUES') end = token.start;
    isCount = word === keyword;
    depth += token.text === '{' ? 1 : token.text === '}' ? -1 : 0;
  }
  return editText(text, [...edits, insertAt(end, `\n${keyword} ${count} `)]);
}
