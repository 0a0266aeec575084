import type { IToken } from '@traqula/chevrotain';
import { stray } from './tokens.js';

/** By the text that no token matches. */
const strayHints: readonly (readonly [RegExp, string])[] = [
  [/^["']/, 'This string is never closed. One that spans lines needs three quotes.'],
  [/^[‘’“”]/, 'Replace the curly quotes with straight ones.'],
  [/^[?$]/, 'A variable is ? and a name. For a column with other characters in its name, use sourceField("Name").'],
  [/^[&|]/, 'The logical operators are && and ||.'],
];

/** By the text at the error. */
const textHints: readonly (readonly [RegExp, string])[] = [
  [/^(?:\/\/|\/\*|--)/, 'A comment starts with #.'],
  [/^<[a-z]+:/i, 'An IRI ends with > and holds no spaces or braces. To insert a column, BIND a template("...").'],
];

const subjects = 'End each triple with ".", or with ";" to go on with its subject. A literal cannot be a subject.';
const values =
  'Check the brackets and commas. For a column such as first-name or Unit Price, use sourceField("Unit Price").';
const json =
  'The sample document is JSON whose values are variables: FROM JSON { { "id": "?id", "tags": [ "?tag" ] } }';

/** By the innermost rule that has one. */
const ruleHints = new Map([
  ['declaration', 'Declare a prefix as PREFIX ex: <http://example.com/>.'],
  ['source', 'The source is FROM CSV { }, FROM JSON { sample document } or FROM SQL { query }.'],
  ['sampleDocument', json],
  ['quads', subjects],
  ['statement', subjects],
  ['triplesSameSubject', 'A triple is a subject, a predicate and an object. Expressions belong in a BIND.'],
  ['steps', 'WHERE holds only BIND(expression AS ?x), FILTER(condition) and UNNEST(split(?x, "|") AS ?y).'],
  ['bind', `Write BIND(expression AS ?name). ${values}`],
  ['unnest', 'Write UNNEST(split(?tags, "|") AS ?tag).'],
  ['expression', values],
  ['sms1Document', subjects],
]);

export function syntaxHint(ahead: string, token: IToken, ruleStack: readonly string[]): string {
  const hints = token.tokenType === stray ? strayHints : token.image.length === 1 ? textHints : [];
  return (
    hints.find(([pattern]) => pattern.test(ahead))?.[1] ??
    ruleStack.map((rule) => ruleHints.get(rule)).findLast(Boolean) ??
    'A mapping is MAPPING [name] FROM source { } TO { triples } WHERE { BINDs }, with ";" before the next one.'
  );
}
