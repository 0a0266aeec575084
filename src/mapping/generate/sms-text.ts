import { checkIriText, hasScheme } from '../check-constants.js';
import { invalidMapping } from '../mapping-errors.js';
import { variablePattern } from '../sms/tokens.js';
import { uniqueNames } from '../unique-names.js';

// Names from a source reach a generated mapping only through this file, so they stay text.

/** A JSON string is an SMS2 string, and is safe in a comment too. */
export const quoted = (text: string): string => JSON.stringify(text).replaceAll('\uFFFD', '\\uFFFD');

/** R2RML's IRI-safe form, for a name. */
export const iriSafe = (name: string): string =>
  name.replace(/[^\w.~\u00A0-\uD7FF\uF900-\uFDCF\uFDF0-\uFFEF\u{10000}-\u{1FFFD}\u{20000}-\u{2FFFD}-]/gu, (character) =>
    Buffer.from(character).toString('hex').toUpperCase().replace(/../g, '%$&'),
  );

/** Without a last `#`, since fragments are added to it. */
export function checkedBase(base: string): string {
  const bare = base.replace(/#$/, '');
  checkIriText(bare, undefined);
  if (hasScheme(bare) && !bare.includes('#')) return bare;
  return invalidMapping(
    `${quoted(base)} cannot be a base.`,
    undefined,
    'Give an absolute IRI with no fragment, such as http://example.com/shop.',
  );
}

export const asFolder = (base: string): string => (/[/:]$/.test(base) ? base : `${base}/`);

const wholeVariable = new RegExp(`^${variablePattern}$`);
const isVariableName = (name: string): boolean => wholeVariable.test(`?${name}`) && name !== '_ROW_NUMBER_';

/** `local` is IRI-safe. */
export const iriIn = (prefix: string, namespace: string, local: string): string =>
  /^\w[\w-]*$/.test(local) || isVariableName(local) ? `${prefix}:${local}` : `<${namespace}${local}>`;

/** The variables and BINDs of one mapping. */
export class Bindings {
  readonly lines: string[] = [];
  private readonly unique = uniqueNames('_');
  private readonly byColumn = new Map<string, string>();

  constructor(columns: readonly string[]) {
    for (const name of ['_ROW_NUMBER_', ...columns]) this.unique(name);
  }

  /** A name like `wish` that hides no column, without its `?`. */
  name(wish: string): string {
    const words = Array.from(wish, (character) => (isVariableName(character) ? character : ' ')).join('');
    return this.unique(words.trim().replace(/ +/g, '_') || 'column');
  }

  bind(expression: string, wish: string): string {
    const name = this.name(wish);
    this.lines.push(`BIND(${expression} AS ?${name})`);
    return name;
  }

  column(name: string): string {
    const variable =
      this.byColumn.get(name) ?? (isVariableName(name) ? name : this.bind(`sourceField(${quoted(name)})`, name));
    this.byColumn.set(name, variable);
    return variable;
  }
}

/** `start` and then `a={a};b={b}`, as the Direct Mapping names a row. */
export function keyTemplate(start: string, key: readonly string[], variableOf: (column: string) => string): string {
  return `template(${quoted(start + key.map((column) => `${iriSafe(column)}={${variableOf(column)}}`).join(';'))})`;
}

export interface Property {
  readonly predicate: string;
  readonly object: string;
  readonly comment?: string;
}

export function subjectBlock(subject: string, properties: readonly Property[]): string[] {
  const lines = properties.map(({ predicate, object, comment }, at) => {
    return `  ${predicate} ${object} ${at === properties.length - 1 ? '.' : ';'}${comment ? `  # ${comment}` : ''}`;
  });
  return lines.length > 0 ? [subject, ...lines] : [];
}

export interface MappingParts {
  readonly name: string;
  readonly kind: 'CSV' | 'JSON' | 'SQL';
  readonly from: readonly string[];
  readonly to: readonly string[];
  readonly where: readonly string[];
}

export function mappingText({ name, kind, from, to, where }: MappingParts): string {
  const block = (head: string, lines: readonly string[]): string[] =>
    lines.length > 0 ? [`${head} {`, ...lines.map((line) => `  ${line}`), '}'] : [`${head} { }`];
  return [`MAPPING <${name}>`, ...block(`FROM ${kind}`, from), ...block('TO', to), ...block('WHERE', where)].join('\n');
}

/** `(A,B),(C)`, as `unique.key.sets` has it. */
export function keySets(text = ''): string[][] {
  const sets = text.includes('(') ? Array.from(text.matchAll(/\(([^()]*)\)/g), ([, set = '']) => set) : [text];
  return sets.filter((set) => set.trim() !== '').map((set) => set.split(',').map((name) => name.trim()));
}
