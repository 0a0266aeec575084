import { type DataType, Type, tableFromArrays, tableFromIPC, tableToIPC, utf8 } from '@uwdata/flechette';
import type { TextRow } from '../../../relation/text-row.js';

export function arrowRows(bytes: Uint8Array): TextRow[] {
  // The copy starts at offset 0, which typed arrays need.
  const table = tableFromIPC(new Uint8Array(bytes), { useBigInt: true, useDecimalInt: true });
  const { fields } = table.schema;
  return Array.from({ length: table.numRows }, (_, row) =>
    Object.fromEntries(fields.map(({ name, type }, column) => [name, asText(table.getChildAt(column).at(row), type)])),
  );
}

function asText(value: unknown, type: DataType): string | null {
  if (value === null || value === undefined) return null;
  if (type.typeId === Type.Date) return new Date(value as number).toISOString().slice(0, -'T00:00:00.000Z'.length);
  if (type.typeId !== Type.Decimal || type.scale === 0) return String(value);
  const [, sign, digits = ''] = /^(-?)(.*)/.exec(String(value)) ?? [];
  const padded = digits.padStart(type.scale + 1, '0');
  return `${sign}${padded.slice(0, -type.scale)}.${padded.slice(-type.scale)}`;
}

export function arrowText(content: string): Uint8Array {
  const table = tableFromArrays({ content: [content] }, { types: { content: utf8() } });
  return tableToIPC(table, { format: 'stream' }) as Uint8Array;
}
