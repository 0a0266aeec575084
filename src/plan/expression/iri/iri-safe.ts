import type { Sql } from '../../../relation/dialect.js';
import type { Scope } from '../../scope.js';
import { cases, primitives, when } from '../primitives.js';
import { ucschar, unreserved } from './iri-syntax.js';

/** R2RML's IRI-safe form: percent-encodes all but unreserved ASCII and the other characters that an IRI allows. */
export function iriSafe(text: Sql, scope: Scope): Sql {
  const ops = primitives(scope.dialect);
  const hasOtherThan = (characters: string): Sql => `NOT ${ops.matches(text, `[${characters}]*`)}`;
  if (scope.never(hasOtherThan(unreserved))) return text;
  const encoded = ops.percentEncode(text);
  // Both engines encode all of Unicode. Escaping the escapes of ASCII again makes decoding restore only the rest.
  const asciiEncoded = `url_decode(${ops.replaceAll(encoded, '%([0-7])', '%25$1')})`;
  const eachEncoded = ops.map(ops.characters(text), (character) =>
    when(ops.matches(character, `[${ucschar}]`), character, ops.percentEncode(character)),
  );
  return scope.define(
    cases([
      [ops.isAscii(text), encoded],
      [`NOT ${hasOtherThan(`${unreserved}${ucschar} `)}`, `replace(${text}, ' ', '%20')`],
      [`NOT ${hasOtherThan(`\\x00-\\x7F${ucschar}`)}`, asciiEncoded],
      [`${text} IS NOT NULL`, ops.joinList(eachEncoded, "''")],
    ]),
  );
}
