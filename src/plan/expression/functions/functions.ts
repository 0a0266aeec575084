import { arithmeticFunctions } from './arithmetic.js';
import { comparisonFunctions } from './comparison.js';
import { dateFunctions } from './date-parts.js';
import { hashFunctions } from './hashes.js';
import { logicFunctions } from './logic.js';
import { patternFunctions } from './patterns.js';
import type { FunctionTable } from './sparql-function.js';
import { stringFunctions } from './strings.js';
import { termFunctions } from './terms.js';

/** SPARQL 1.1's operators and functions (section 17), but for those that take no argument and give a fresh value. */
export const functions: FunctionTable = {
  ...logicFunctions,
  ...comparisonFunctions,
  ...arithmeticFunctions,
  ...termFunctions,
  ...stringFunctions,
  ...patternFunctions,
  ...dateFunctions,
  ...hashFunctions,
};
