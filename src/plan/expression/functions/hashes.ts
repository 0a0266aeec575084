import { expr, type Scalar, separated } from '../../../relation/scalar.js';
import type { Scope } from '../../scope.js';
import { primitives } from '../primitives.js';
import { varying } from '../text.js';
import { only, stringVariant } from '../variants.js';
import type { FunctionTable, SparqlFunction } from './sparql-function.js';
import { plainArgument } from './string-argument.js';

const hashing =
  (hash: (text: Scalar, scope: Scope) => Scalar): SparqlFunction =>
  (call, value) => {
    const { sql, faults } = plainArgument(value, call);
    return only(stringVariant(varying(call.scope.define(hash(sql, call.scope))), true), faults);
  };

/** SMS1's `{#column}`: SHA-1 in lower-case base32hex. Ten hexadecimal digits make eight of those. */
function base32Sha1(text: Scalar, scope: Scope): Scalar {
  const ops = primitives(scope.dialect);
  const hex = scope.define(expr`sha1(${text})`);
  const quarters = [1, 11, 21, 31].map(
    (at) => expr`lpad(${ops.base32(ops.parseHex(expr`substr(${hex}, ${at}, 10)`))}, 8, '0')`,
  );
  return expr`lower(${separated(quarters, ' || ')})`;
}

export const hashFunctions: FunctionTable = {
  MD5: hashing((text) => expr`md5(${text})`),
  SHA1: hashing((text) => expr`sha1(${text})`),
  SHA256: hashing((text, { dialect }) => primitives(dialect).sha2(text, 256)),
  SHA384: hashing((text, { dialect }) => primitives(dialect).sha2(text, 384)),
  SHA512: hashing((text, { dialect }) => primitives(dialect).sha2(text, 512)),
  SMS1_HASH: hashing(base32Sha1),
};
