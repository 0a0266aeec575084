import type { FieldDef } from 'pg';
import type { NaturalType } from '../vendor.js';

const integer: NaturalType = { type: 'integer' };
const double: NaturalType = { type: 'double' };

/** By the oids of pg_type. A domain arrives as its base type. */
const naturalTypes: Readonly<Record<number, NaturalType>> = {
  16: { type: 'boolean' },
  17: { type: 'binary', select: (column) => `encode(${column}, 'hex')` },
  20: integer,
  21: integer,
  23: integer,
  26: integer,
  700: double,
  701: double,
  // The text of `money` follows the server's locale.
  790: { type: 'decimal', select: (column) => `CAST(${column} AS numeric)` },
  1082: { type: 'date' },
  1083: { type: 'time' },
  1114: { type: 'dateTime' },
  1184: { type: 'dateTime' },
  1186: { type: 'duration' },
  1266: { type: 'time' },
  1700: { type: 'decimal' },
};

const bitOid = 1560;

export function postgresType({ dataTypeID, dataTypeModifier }: FieldDef): NaturalType {
  if (dataTypeID === bitOid && dataTypeModifier === 1) return { type: 'boolean' };
  return naturalTypes[dataTypeID] ?? { type: 'string' };
}
