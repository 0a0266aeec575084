import { absoluteIri } from '../check-constants.js';
import {
  asFolder,
  Bindings,
  iriIn,
  iriSafe,
  keyTemplate,
  mappingText,
  type Property,
  quoted,
  subjectBlock,
} from './sms-text.js';

/** What a column's first rows show. It only shapes the comments. */
export interface ColumnSample {
  readonly first?: string;
  /** Every row has a value, and no two the same. */
  readonly isKey?: boolean;
  /** The name in XSD of a cast that fits. */
  readonly datatype?: string;
}

export interface CsvDescription {
  readonly name: string;
  readonly base: string;
  readonly columns: readonly ({ readonly name: string } & ColumnSample)[];
  /** The columns that name a row. */
  readonly key?: readonly string[];
  /** `csv.class`. */
  readonly type?: string;
}

/** A leading zero marks a code, not a number. */
const lookalikes: readonly (readonly [string, RegExp])[] = [
  ['integer', /^-?(?:0|[1-9]\d*)$/],
  ['decimal', /^-?(?:0|[1-9]\d*)(?:\.\d+)?$/],
  ['decimal', /^-?(?:0|[1-9]\d*|[1-9]\d{0,2}(?:\.\d{3})+(?=,))(?:,\d+)?$/],
  ['boolean', /^(?:true|false)$/i],
  ['date', /^\d{4}-\d\d-\d\d$/],
  ['date', /^\d\d?([./-])\d\d?\1\d{4}$/],
  ['dateTime', /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d/],
];

export function likelyDatatype(values: readonly string[]): string | undefined {
  const commas = values.filter((value) => value.includes(',')).length;
  // A few commas among whole numbers may as well part the items of lists.
  const mayBeLists = commas > 0 && commas <= values.length / 2 && !values.some((value) => /\.\d{3},/.test(value));
  if (values.length === 0 || mayBeLists) return undefined;
  return lookalikes.find(([, pattern]) => values.every((value) => pattern.test(value)))?.[0];
}

/** Stardog's generated mapping for a delimited file, as SMS2 with comments. */
export function csvStarter({ name, base, columns, key, type }: CsvDescription): string {
  const bindings = new Bindings(columns.map((column) => column.name));
  const casts: string[] = [];
  const properties = columns.map(({ name: column, first, datatype }): Property => {
    const variable = bindings.column(column);
    if (datatype) {
      casts.push(
        variable === column
          ? `# BIND(xsd:${datatype}(?${variable}) AS ?${variable})`
          : `# For ?${variable}, write xsd:${datatype}(sourceField(${quoted(column)})) above.`,
      );
    }
    return {
      predicate: iriIn('', `${base}#`, iriSafe(column)),
      object: `?${variable}`,
      comment: first && `such as ${quoted(first.slice(0, 40))}`,
    };
  });
  const template = (parts: readonly string[]): string =>
    keyTemplate(asFolder(base), parts, (part) => bindings.column(part));
  const node = key ? `COALESCE(${template(key)}, BNODE())` : 'BNODE()';
  const keys = columns.filter(({ isKey }) => isKey).map((column) => column.name);
  const suggested = keys.find((column) => /(?:^|[_ ])id$/i.test(column.trim())) ?? keys[0];
  const advice =
    suggested === undefined
      ? '# Each row is a blank node. No column is known to be complete and unique, as a key must be.'
      : `# To name each row by a key, replace BNODE() with the like of ${template([suggested])}.`;
  bindings.lines.push(key ? '# A row whose key has an empty cell is kept, as a blank node.' : advice);
  const subject = bindings.bind(node, 'row');
  const types = type ? [{ predicate: 'a', object: `<${absoluteIri(type, base, undefined)}>` }] : [];
  const where = [
    ...bindings.lines,
    ...(casts.length > 0
      ? ['# Cells are strings until they are cast. By the first rows, these casts would fit:', ...casts]
      : []),
  ];
  return [
    '# One subject for each row, and one triple for each cell that is not empty.',
    `PREFIX : <${base}#>`,
    '',
    mappingText({
      name: iriSafe(name),
      kind: 'CSV',
      from: [],
      to: subjectBlock(`?${subject}`, [...types, ...properties]),
      where,
    }),
    '',
  ].join('\n');
}
