import type { TextRow } from '../../sql/engine.js';
import { planVersion, type Step } from './session.js';

/** The runner's answer to a plan: the rows of its last step, or Spark's message. */
export interface Answer {
  readonly rows?: TextRow[];
  readonly error?: string;
}

export const planText = (steps: readonly Step[]): string => JSON.stringify({ version: planVersion, steps });

export function rowsOf({ rows = [], error }: Answer): TextRow[] {
  if (error !== undefined) throw new Error(error);
  return rows;
}
