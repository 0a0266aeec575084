import { invalidMapping } from '../mapping-errors.js';
import { asFolder, Bindings, iriIn, iriSafe, mappingText, type Property, quoted, subjectBlock } from './sms-text.js';

/** What the samples hold at one path. */
type Outline =
  | { readonly kind: 'value'; readonly variable: string }
  | { readonly kind: 'array'; readonly item: Outline }
  | { readonly kind: 'object'; readonly members: readonly (readonly [string, Outline])[]; readonly id?: string };

const deepest = 20;

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** A sample document has one kind of value at each path, and any other is a data error. */
function isUniform(samples: readonly unknown[], depth: number): boolean {
  const kinds = new Set(
    samples.filter((value) => value !== null).map((value) => (Array.isArray(value) ? 'array' : isObject(value))),
  );
  return (
    depth <= deepest &&
    kinds.size <= 1 &&
    (!kinds.has('array') || isUniform(samples.filter(Array.isArray).flat(), depth + 1))
  );
}

function outline(samples: readonly unknown[], path: readonly string[], bindings: Bindings, leftOut: string[]): Outline {
  const arrays = samples.filter(Array.isArray);
  const objects = samples.filter(isObject);
  if (arrays.length + objects.length === 0)
    return { kind: 'value', variable: bindings.name(path.join('_') || 'value') };
  if (arrays.length > 0) return { kind: 'array', item: outline(arrays.flat(), path, bindings, leftOut) };
  const valuesOf = (key: string): unknown[] =>
    objects.flatMap((object) => (Object.hasOwn(object, key) ? [object[key]] : []));
  const keys = [...new Set(objects.flatMap(Object.keys))].filter((key) => {
    // A key that starts with ? would be read as a variable.
    const fits = !key.startsWith('?') && isUniform(valuesOf(key), path.length);
    if (!fits) leftOut.push([...path, key].join('.'));
    return fits;
  });
  const isId = (key: string): boolean =>
    /^[_@]?id$/i.test(key) &&
    new Set(valuesOf(key).filter((value) => typeof value !== 'object')).size === objects.length;
  return {
    kind: 'object',
    members: keys.map((key) => [key, outline(valuesOf(key), [...path, key], bindings, leftOut)]),
    id: keys.find(isId),
  };
}

function sampleLines(node: Outline): string[] {
  if (node.kind === 'value') return [`"?${node.variable}"`];
  const labelled = (label: string, [first, ...rest]: string[]): string[] => [`${label}${first}`, ...rest];
  const parts =
    node.kind === 'array'
      ? [sampleLines(node.item)]
      : node.members.map(([key, value]) => labelled(`${quoted(key)}: `, sampleLines(value)));
  const lines = parts.flatMap((part, at) => (at < parts.length - 1 ? part.with(-1, `${part.at(-1)},`) : part));
  const [open, close] = node.kind === 'array' ? '[]' : '{}';
  return lines.length === 1
    ? [`${open} ${lines[0]} ${close}`]
    : [`${open}`, ...lines.map((line) => `  ${line}`), `${close}`];
}

const itemOf = (node: Outline): Outline => (node.kind === 'array' ? itemOf(node.item) : node);

/** A starter for JSON: a node for each object, and a triple for each member. */
export function jsonStarter(name: string, base: string, samples: readonly unknown[]): string {
  const bindings = new Bindings([]);
  const leftOut: string[] = [];
  if (!isUniform(samples, 0)) {
    invalidMapping(
      'The documents mix objects, arrays and plain values.',
      undefined,
      'Write the sample document for one kind.',
    );
  }
  const root = outline(samples, [], bindings, leftOut);
  const blocks: string[][] = [];

  /** Arrays repeat a document's row, so a node is named by what it holds, under its parent's name. */
  const describe = (node: Outline, wish: string, parentKey?: string): string | undefined => {
    if (node.kind !== 'object') return node.kind === 'value' ? node.variable : describe(node.item, wish, parentKey);
    const scalars = node.members.flatMap(([key, value]) =>
      value.kind === 'value' && (node.id ?? key) === key ? [value.variable] : [],
    );
    const start = parentKey ? [`?${parentKey}`, quoted(`/${iriSafe(wish)}/`)] : [quoted(asFolder(base))];
    const parts = scalars.flatMap((variable, at) => [
      ...(at > 0 ? ['";"'] : []),
      `COALESCE(ENCODE_FOR_URI(STR(?${variable})), "")`,
    ]);
    const hasIri = parentKey === undefined && node.id !== undefined;
    const key = bindings.bind(
      hasIri ? `template(${quoted(`${asFolder(base)}{${scalars[0]}}`)})` : `CONCAT(${[...start, ...parts].join(', ')})`,
      hasIri ? wish : `${wish}_key`,
    );
    const present = scalars.map((variable) => `BOUND(?${variable})`).join(' || ');
    const blank = parentKey && present ? `IF(${present}, BNODE(?${key}), COALESCE())` : `BNODE(?${key})`;
    const subject = hasIri ? key : bindings.bind(blank, `${wish}_node`);
    const ownKey =
      hasIri && node.members.some(([, value]) => itemOf(value).kind === 'object')
        ? bindings.bind(`STR(?${key})`, `${wish}_key`)
        : key;
    const position = blocks.push([]) - 1;
    const properties = node.members.map(
      ([member, value]): Property => ({
        predicate: iriIn('', `${base}#`, iriSafe(member)),
        object: `?${describe(value, member, ownKey)}`,
      }),
    );
    blocks[position] = subjectBlock(`?${subject}`, properties);
    return subject;
  };
  const top = describe(root, 'document');
  const to = itemOf(root).kind === 'object' ? blocks.flat() : [`[] :value ?${top} .`];
  return [
    '# The sample document has the members of the first documents. An array repeats for each item.',
    '# An object is known by its "id", which it must then have, or else by all of its plain members together.',
    ...leftOut.map(
      (path) => `# Left out, for its name, its depth or its mix of objects, arrays and plain values: ${quoted(path)}`,
    ),
    `PREFIX : <${base}#>`,
    '',
    mappingText({ name: iriSafe(name), kind: 'JSON', from: sampleLines(root), to, where: bindings.lines }),
    '',
  ].join('\n');
}
