import { usageError } from '../errors/quadrille-error.js';
import { login } from './connection.js';
import { flagOf, type Schema } from './schema.js';

interface Conflict {
  readonly option: string;
  /** Default: any but `false`. */
  readonly value?: string;
  /** Those that it would leave with no effect. */
  readonly voids: readonly string[];
  readonly reason: string;
}

const conflicts: readonly Conflict[] = [
  { option: 'onError', value: 'fail', voids: ['maxErrors'], reason: 'the first data error fails the job' },
  { option: 'token', voids: ['username', 'password'], reason: 'a store takes one login' },
  {
    option: 'registerOnly',
    voids: ['rejects', 'allowShrink', ...Object.keys(login)],
    reason: 'nothing is loaded now, and the cache does not keep that setting',
  },
  { option: 'keepGraph', voids: Object.keys(login), reason: 'the store is not asked anything' },
];

/** An option means the same in every function that has it, so one table serves them all. */
export function refuseConflicts(options: Readonly<Record<string, unknown>>, schema: Schema): void {
  const isGiven = (name: string): boolean => options[name] !== undefined && options[name] !== false;
  for (const { option, value, voids, reason } of conflicts) {
    const voided = (value === undefined ? isGiven(option) : options[option] === value) && voids.find(isGiven);
    if (!voided) continue;
    const cause = `${flagOf(schema[option])} ${value ?? ''}`.trim();
    throw usageError(`${flagOf(schema[voided])} cannot be used with ${cause}: ${reason}.`, 'Leave one of them out.');
  }
}
