import type { Prefixes } from '../../rdf/vocabulary.js';
import type { Component, TransformRule } from '../pipeline.js';
import { patternOf, termOf } from './terms.js';
import { shown, syntaxError } from './words.js';

const hint =
  "Write +X values to keep, -X values to drop or =X value to set, where X is s, p, o or c, as in '-p rdfs:label'.";

/** The first characters of the terms that each component can be set to. */
const settable: Readonly<Record<Component, RegExp>> = { s: /^</, p: /^</, o: /^[<"]/, g: /^(<|$)/ };

export function parseTransform(text: string, prefixes: Prefixes): TransformRule[] {
  const clauses: { operator: string; values: string[] }[] = [];
  for (const [word] of text.matchAll(/(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')\S*|\S+/gs)) {
    if (/^[+=-][spoc]+$/.test(word)) clauses.push({ operator: word, values: [] });
    else if (!clauses.at(-1)?.values.push(word))
      syntaxError(`A rule of @transform cannot start with ${shown(word)}.`, hint);
  }
  if (clauses.length === 0) syntaxError('@transform has no rule.', hint);
  return clauses.flatMap(({ operator, values }) => {
    const [sign, ...letters] = operator;
    const [first] = values;
    if (first === undefined || (sign === '=' && values.length > 1)) {
      syntaxError(`${operator} takes ${sign === '=' ? 'one value' : 'one value or more'}.`, hint);
    }
    return letters.map((letter): TransformRule => {
      const component = (letter === 'c' ? 'g' : letter) as Component;
      if (sign !== '=')
        return {
          kind: sign === '+' ? 'keep' : 'drop',
          component,
          patterns: values.map((value) => patternOf(value, prefixes)),
        };
      const term = termOf(first, prefixes);
      if (/^[^"'].*\*>?$/s.test(first) || !settable[component].test(term))
        syntaxError(`${letter} cannot be set to ${shown(first)}.`, 'Give one IRI, or a literal for o.');
      return { kind: 'set', component, term };
    });
  });
}
