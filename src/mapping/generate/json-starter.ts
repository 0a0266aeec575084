import { invalidMapping } from '../mapping-errors.js';
import { asFolder, Bindings, iriIn, iriSafe, mappingText, type Property, quoted, subjectBlock } from './sms-text.js';

/** What the samples hold at one path. */
type Outline =
  | { readonly kind: 'value'; readonly variable: string }
  | { readonly kind: 'array'; readonly item: Outline }
  | ObjectOutline;

interface ObjectOutline {
  readonly kind: 'object';
  readonly members: readonly (readonly [string, Outline])[];
  /** The member that tells the samples apart. */
  readonly id?: string;
}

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

function variablesOf(node: Outline, intoArrays: boolean): string[] {
  if (node.kind === 'value') return [node.variable];
  if (node.kind === 'array') return intoArrays ? variablesOf(node.item, true) : [];
  return node.members.flatMap(([, value]) => variablesOf(value, intoArrays));
}

interface Named {
  readonly subject: string;
  /** A variable whose text differs from that of every other node. */
  readonly key: string;
}

/** Arrays repeat a document's row, so a node is named by what it holds, under its parent's name. */
function nameNode(
  node: ObjectOutline,
  wish: string,
  parent: Named | string,
  repeats: boolean,
  bindings: Bindings,
): Named {
  const id = node.members.find(([key]) => key === node.id)?.[1];
  const identity = repeats ? variablesOf(id ?? node, false) : [];
  if (typeof parent === 'string' && id) {
    const subject = bindings.bind(`template(${quoted(`${parent}{${identity[0]}}`)})`, wish);
    return { subject, key: subject };
  }
  const start = typeof parent === 'string' ? [quoted(parent)] : [`STR(?${parent.key})`, quoted(`/${iriSafe(wish)}/`)];
  const parts = identity.map((variable) => `COALESCE(ENCODE_FOR_URI(STR(?${variable})), ""), ";"`);
  const key = bindings.bind(`CONCAT(${[...start, ...parts].join(', ')})`, `${wish}_key`);
  const values = variablesOf(node, true).map((variable) => `?${variable}`);
  // COALESCE() has no value, so a parent that lacks this member gets no link.
  const blank =
    typeof parent === 'string'
      ? `BNODE(?${key})`
      : `IF(BOUND(COALESCE(${values.join(', ')})), BNODE(?${key}), COALESCE())`;
  return { subject: bindings.bind(blank, `${wish}_node`), key };
}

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

  const describe = (node: Outline, wish: string, parent: Named | string, repeats: boolean): string => {
    if (node.kind !== 'object') return node.kind === 'value' ? node.variable : describe(node.item, wish, parent, true);
    const named = nameNode(node, wish, parent, repeats, bindings);
    const position = blocks.push([]) - 1;
    const properties = node.members.map(
      ([member, value]): Property => ({
        predicate: iriIn('', `${base}#`, iriSafe(member)),
        object: `?${describe(value, member, named, false)}`,
      }),
    );
    blocks[position] = subjectBlock(`?${named.subject}`, properties);
    return named.subject;
  };
  const top = describe(root, 'document', asFolder(base), true);
  const to = itemOf(root).kind === 'object' ? blocks.flat() : [`[] :value ?${top} .`];
  return [
    '# The sample document has the members of the first documents. An array repeats for each item.',
    '# An object is known by its "id", which it must then have, or else by all of its values that are not in arrays.',
    ...leftOut.map(
      (path) => `# Left out, for its name, its depth or its mix of objects, arrays and plain values: ${quoted(path)}`,
    ),
    `PREFIX : <${base}#>`,
    '',
    mappingText({ name: iriSafe(name), kind: 'JSON', from: sampleLines(root), to, where: bindings.lines }),
    '',
  ].join('\n');
}
