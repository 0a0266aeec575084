import { scanSparql } from '../../rdf/scan-sparql.js';

const hint = /#pragma[ \t]+reasoning[ \t]+(\w+)/i;

/** For each `#pragma reasoning` of the text, whether it turns Stardog's reasoning on. */
export function reasoningHints(text: string): boolean[] {
  const hints: boolean[] = [];
  if (!hint.test(text)) return hints;
  for (const token of scanSparql(text)) {
    const found = token.kind === 'comment' ? hint.exec(token.text) : null;
    if (found?.index === 0) hints.push(!/^(?:off|false)$/i.test(found[1] ?? ''));
  }
  return hints;
}
