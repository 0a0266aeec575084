import type { LogicalSource } from './logical-source.js';
import type { Mapping, Rule } from './mapping.js';
import { invalidMapping } from './mapping-errors.js';

/** Stardog reads a CSV file for a mapping that names a table, whatever the table is called. */
export function tableAsInput(mappings: readonly Mapping[]): Mapping[] {
  const tables = new Set(mappings.flatMap(({ from }) => (from.kind === 'table' ? [from.name] : [])));
  if (tables.size > 1) {
    const message = `The mapping reads ${tables.size} tables, and input files can stand for only one.`;
    invalidMapping(
      message,
      { file: mappings[0]?.place?.file },
      'Name a database, or give each table its file in an RML mapping.',
    );
  }
  const source = (from: LogicalSource): LogicalSource => (from.kind === 'table' ? { kind: 'csv' } : from);
  const rule = ({ object, ...rest }: Rule): Rule => ({
    ...rest,
    object: object.kind === 'join' ? { ...object, parent: source(object.parent) } : object,
  });
  return mappings.map((mapping) => ({ ...mapping, from: source(mapping.from), rules: mapping.rules.map(rule) }));
}
