import { assetPath } from '../../files/asset-path.js';
import type { TextRow } from '../../relation/text-row.js';
import type { Step } from './session.js';

/** The Python module that runs on the cluster. It is uploaded with each job, so it is always of the client's release. */
export const runnerModule = 'quadrille_runner';

export const runnerPath = (): string => assetPath(`${runnerModule}.py`);

export type RunnerStep =
  | Step
  /** Waits for a secret in the platform's store, and holds it in memory. Gives a row if it could then delete it. */
  | { readonly kind: 'secret'; readonly name: string };

/** The runner's answer to a plan: the rows of its last step, or Spark's message. */
export interface Answer {
  readonly rows?: TextRow[];
  readonly error?: string;
}

export const planText = (steps: readonly RunnerStep[]): string => JSON.stringify({ steps });

export function rowsOf({ rows = [], error }: Answer): TextRow[] {
  if (error !== undefined) throw new Error(error);
  return rows;
}
