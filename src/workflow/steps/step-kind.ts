import type { HomeOption } from '../../files/home.js';
import type { StepKind } from '../schema.js';
import type { MadeUnit, Product, Step, StepContext } from '../workflow.js';

export interface StepDefinition<Kind extends StepKind> {
  readonly takes: readonly Product[];
  readonly gives: Product;
  /** Whether it needs `from` or `inputs`. */
  readonly needsInput?: boolean;
  /** For each key: refuses what can be refused before any step runs. */
  checks?(step: Step<Kind>, options: HomeOption): Readonly<Record<string, () => unknown>>;
  run(step: Step<Kind>, context: StepContext): Promise<readonly MadeUnit[]>;
}
