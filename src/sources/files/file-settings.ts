import type { Properties } from '../../catalog/properties.js';
import { nearestName } from '../../errors/nearest-name.js';
import { QuadrilleError } from '../../errors/quadrille-error.js';
import type { LogicalSource } from '../../mapping/logical-source.js';
import type { Table } from '../../plan/table.js';

/** The `csv.*` properties, checked. */
export interface FileSettings {
  /** Absent where the file's head decides. */
  readonly separator?: string;
  /** Empty where cells are never quoted. */
  readonly quote: string;
  /** Absent where only a doubled quote is an escape. */
  readonly escape?: string;
  readonly header: boolean;
  /** Whether rows above the header are left out. Absent where only those are that cannot be records. */
  readonly titles?: boolean;
  /** Whether the last rows are left out if they look like totals or notes. Absent where such rows are errors. */
  readonly footer?: boolean;
  /** As in `CsvDialect`. Absent where the header decides. */
  readonly spaced?: boolean;
  /** Whether `""` is unbound, as a bare empty cell always is. */
  readonly skipEmpty: boolean;
  readonly nullMarker?: string;
  readonly encoding?: string;
  /** What the planner must know, as a `Table` holds it. */
  readonly spellings: Pick<Table, 'dateFormat' | 'decimalMark'>;
}

const knownKeys = [
  ...['separator', 'quote', 'escape', 'header', 'footer', 'skip.empty', 'null', 'encoding', 'decimal', 'date.format'],
  ...['class', 'titles', 'spaced', 'hash.function', 'location'],
].map((key) => `csv.${key}`);

const punctuation = /^[!-/:-@[-`{-~]?$/;

/** What a mapping says of its own file wins over the job's properties. */
export function fileSettings(jobProperties: Properties, from?: LogicalSource): FileSettings {
  const properties = { ...jobProperties, ...(from?.kind === 'csv' && from.properties) };
  refuseUnknownKeys(properties);
  const checked = (key: string, isValid: (value: string) => boolean, expected: string): string | undefined => {
    // A properties file keeps the spaces that end a line, and only a separator or a marker can mean them.
    const value = key === 'csv.separator' ? properties[key]?.replace(/(?<=\S) +$/, '') : properties[key]?.trim();
    if (value === undefined || isValid(value)) return value;
    throw new QuadrilleError('bad-property', `${key} cannot be ${JSON.stringify(value)}.`, {
      hint: `Give ${expected}.`,
    });
  };
  const isOn = (key: string): boolean =>
    checked(key, (value) => /^(true|false)$/i.test(value), 'true or false')?.toLowerCase() !== 'false';
  const ifGiven = (key: string): boolean | undefined => (properties[key] === undefined ? undefined : isOn(key));

  const quote =
    checked('csv.quote', (value) => punctuation.test(value), 'one ASCII punctuation mark, or nothing') ?? '"';
  const mark = checked(
    'csv.escape',
    (value) => punctuation.test(value),
    'one ASCII punctuation mark; \\\\ is a backslash',
  );
  const separator = checked(
    'csv.separator',
    (value) => /^[^\r\n]+$/.test(value) && ![quote, mark].some((other) => other && value.includes(other)),
    'a character that is not the quote or the escape; \\t is a tab',
  );
  checked('csv.hash.function', (value) => /^SHA-?1$/i.test(value), 'SHA1, the only one that is supported');
  const decimalMark = checked('csv.decimal', (value) => value === '.' || value === ',', 'a point or a comma');
  return {
    separator: separator?.replace(/^(\\t|tab)$/i, '\t'),
    quote,
    escape: mark && mark !== quote ? mark : undefined,
    header: isOn('csv.header'),
    titles: ifGiven('csv.titles'),
    footer: ifGiven('csv.footer'),
    spaced: ifGiven('csv.spaced'),
    skipEmpty: isOn('csv.skip.empty'),
    nullMarker: properties['csv.null'] || undefined,
    encoding: checked('csv.encoding', isEncoding, 'an encoding such as windows-1252, utf-16le or shift_jis'),
    spellings: { dateFormat: properties['csv.date.format']?.trim(), decimalMark: decimalMark as '.' | ',' | undefined },
  };
}

/** A mistyped key would change values without a word. */
function refuseUnknownKeys(properties: Properties): void {
  const unknown = Object.keys(properties).find((key) => key.startsWith('csv.') && !knownKeys.includes(key));
  if (unknown === undefined) return;
  throw new QuadrilleError('bad-property', `There is no property ${unknown}.`, {
    hint: `Did you mean ${nearestName(unknown, knownKeys)}?`,
  });
}

function isEncoding(label: string): boolean {
  try {
    return Boolean(new TextDecoder(label));
  } catch {
    return false;
  }
}

/** A hint for users who may have no properties file yet. */
export const howToSet = (line: string): string =>
  `Put ${line} in a file such as csv.properties, and give that file before the mapping.`;
