import { nearestName } from '../errors/nearest-name.js';
import { QuadrilleError } from '../errors/quadrille-error.js';
import { refuseConflicts } from '../options/conflicts.js';
import type { OptionsOf, Schema } from '../options/schema.js';
import { isRecord, type ValueRule } from '../options/value-rules.js';

/** Refuses an option that would go unseen or be misread. Types do not catch it in JavaScript, or in an object read from a file. */
export function checkOptions<Options extends Schema>(options: NoInfer<OptionsOf<Options>>, schema: Options): void {
  if (!isRecord(options)) throw badOption(`The options must be an object, and are ${described(options)}.`);
  const unknown = Object.keys(options).find((name) => !Object.hasOwn(schema, name) && options[name] !== undefined);
  if (unknown !== undefined) {
    throw badOption(`There is no option ${JSON.stringify(unknown)}.`, unknownHint(unknown, Object.keys(schema)));
  }
  for (const [name, { rule, isRequired }] of Object.entries(schema)) {
    if (options[name] !== undefined || isRequired) checkValue(`The option ${name}`, options[name], rule);
  }
  refuseConflicts(options, schema);
}

/** Catches options that were put in an argument's place. */
export const checkArgument = <Value>(name: string, value: Value, rule: ValueRule<Value>): void =>
  checkValue(`The argument ${name}`, value, rule);

function checkValue(subject: string, value: unknown, { accepts, wanted }: ValueRule<unknown>): void {
  if (!accepts(value)) throw badOption(`${subject} must be ${wanted}. It is ${described(value)}.`);
}

/** Text is never quoted, since it may be a password. */
function described(value: unknown): string {
  if (value === undefined) return 'missing';
  if (value === null || typeof value === 'number' || typeof value === 'boolean') return String(value);
  if (typeof value === 'string') return 'a string';
  if (Array.isArray(value))
    return value.every((item) => typeof item === 'string') ? 'a list' : 'a list of other values';
  return `of the type ${typeof value === 'object' ? (value.constructor?.name ?? 'object') : typeof value}`;
}

function unknownHint(name: string, known: readonly string[]): string {
  const all = `The options here are ${known.join(', ')}.`;
  if (name === 'dryRun') return `Only previewVirtualGraph, checkMapping and checkWorkflow are dry runs. ${all}`;
  const longer = known.filter((option) => option.toLowerCase().includes(name.toLowerCase()));
  return `Did you mean ${nearestName(name, longer.length > 0 ? longer : known)}? ${all}`;
}

const badOption = (message: string, hint?: string): QuadrilleError =>
  new QuadrilleError('bad-option', message, { kind: 'usage', hint });
