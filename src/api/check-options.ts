import { nearestName } from '../errors/nearest-name.js';
import { QuadrilleError } from '../errors/quadrille-error.js';
import { refuseConflicts } from './option-conflicts.js';
import { isRecord, type ValueRule } from './value-rules.js';

type OptionRule<Value> = ValueRule<Value> & { readonly isRequired?: true };

type OptionSchema<Options> = { readonly [Name in keyof Options]-?: OptionRule<NonNullable<Options[Name]>> };

/**
 * Refuses an option that would go unseen or be misread. Types do not catch it in JavaScript, or in an object that was
 * read from a file. A call compiles only if `schema` has a fitting rule for each option of the type, and no other.
 */
export function checkOptions<Options extends object, Schema extends OptionSchema<Required<Options>>>(
  options: Options,
  schema: Schema & Record<Exclude<keyof Schema, keyof Options>, never>,
): void {
  if (!isRecord(options)) throw badOption(`The options must be an object, and are ${described(options)}.`);
  const rules = new Map(Object.entries<OptionRule<unknown>>(schema));
  const unknown = Object.keys(options).find((name) => !rules.has(name) && options[name] !== undefined);
  if (unknown !== undefined) {
    throw badOption(`There is no option ${JSON.stringify(unknown)}.`, unknownHint(unknown, [...rules.keys()]));
  }
  for (const [name, rule] of rules) {
    if (options[name] !== undefined || rule.isRequired) checkValue(`The option ${name}`, options[name], rule);
  }
  refuseConflicts(options);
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
