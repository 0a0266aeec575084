import { expr } from '../../../relation/scalar.js';
import { when } from '../primitives.js';
import type { Datatype } from './datatype.js';
import { dates } from './dates.js';
import { decimal, integers } from './decimals.js';
import { durations } from './durations.js';
import { floats } from './floats.js';

const others: readonly Datatype[] = [
  {
    name: 'boolean',
    family: 'boolean',
    pattern: 'true|false|1|0',
    canonical: (text) => when(expr`${text} IN ('true', '1')`, "'true'", "'false'"),
    shortcut: (text) => ({
      applies: expr`${text} IN ('true', 'false', 't', 'f', '1', '0')`,
      rewrite: { when: expr`length(${text}) = 1`, to: when(expr`${text} IN ('t', '1')`, "'true'", "'false'") },
    }),
  },
  {
    name: 'hexBinary',
    family: 'hexBinary',
    pattern: '[0-9A-Fa-f]*',
    restriction: (text) => expr`length(${text}) % 2 = 0`,
    canonical: (text) => expr`upper(${text})`,
  },
  {
    name: 'base64Binary',
    family: 'base64Binary',
    pattern: '[A-Za-z0-9+/ ]*(?:[AEIMQUYcgkosw048] ?=|[AQgw] ?= ?=)?',
    restriction: (text) => expr`length(replace(${text}, ' ', '')) % 4 = 0`,
    canonical: (text) => expr`replace(${text}, ' ', '')`,
  },
  { name: 'anyURI', family: 'anyURI', pattern: '[\\s\\S]*', freeText: true },
  { name: 'normalizedString', family: 'string', pattern: '[^\\t\\n\\r]*', freeText: true },
  {
    name: 'token',
    family: 'string',
    pattern: '[^\\t\\n\\r]*',
    restriction: (text, ops) => expr`NOT ${ops.finds(text, '\\A | \\z|  ')}`,
    freeText: true,
  },
  { name: 'language', family: 'string', pattern: '[A-Za-z]{1,8}(?:-[A-Za-z0-9]{1,8}){0,32}' },
];

/** The XSD datatypes that are checked and can be cast to, by local name. xsd:string needs no entry. */
export const datatypes: ReadonlyMap<string, Datatype> = new Map(
  [...integers, decimal, ...floats, ...dates, ...durations, ...others].map((datatype) => [datatype.name, datatype]),
);

export const datatypeNamed = (name: string): Datatype => datatypes.get(name) as Datatype;

export const fitsPattern = (text: string, { pattern }: Datatype): boolean => new RegExp(`^(?:${pattern})$`).test(text);
