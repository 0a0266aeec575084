import type { Place } from '../errors/quadrille-error.js';
import { checkIriText } from './check-constants.js';
import type { Expression } from './mapping.js';
import { invalidMapping } from './mapping-errors.js';

/** Splits `text` at each `{name}`. A backslash makes a brace or a backslash plain, as in R2RML. */
export function parseTemplate(
  text: string,
  yields: 'iri' | 'string',
  reference: (name: string) => Expression,
  place: Place | undefined,
): Extract<Expression, { kind: 'template' }> {
  const refuse = (fault: string): never =>
    invalidMapping(
      `The template ${JSON.stringify(text)} has ${fault}.`,
      place,
      'Put each column name in braces, as in {id}. Write a plain brace as \\\\{ or \\\\}.',
    );
  const parts: (string | Expression)[] = [];
  let [pending, inName] = ['', false];
  for (const [piece, escaped] of text.matchAll(/\\([{}\\])|[^{}\\]+|./gs)) {
    if (piece !== '{' && piece !== '}') {
      pending += escaped ?? piece;
      continue;
    }
    if (inName === (piece === '{')) refuse(inName ? 'a { inside a name' : 'a } that closes nothing');
    if (inName && pending === '') refuse('braces with no name in them');
    if (pending !== '') parts.push(inName ? reference(pending) : pending);
    [pending, inName] = ['', !inName];
  }
  if (inName) refuse('a { that is never closed');
  if (pending !== '') parts.push(pending);
  if (yields === 'iri') for (const part of parts) if (typeof part === 'string') checkIriText(part, place);
  return { kind: 'template', yields, parts };
}
