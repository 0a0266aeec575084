import type { StepKind } from './schema.js';
import { compile } from './steps/compile.js';
import { load } from './steps/load.js';
import { materialize } from './steps/materialize.js';
import { module } from './steps/module.js';
import { parse } from './steps/parse.js';
import { pipe } from './steps/pipe.js';
import { split } from './steps/split.js';
import type { StepDefinition } from './steps/step-kind.js';
import type { Step } from './workflow.js';

const definitions: { readonly [Kind in StepKind]: StepDefinition<Kind> } = {
  split,
  parse,
  materialize,
  pipe,
  compile,
  load,
  module,
};

export const definitionOf = ({ settings }: Step): StepDefinition<StepKind> =>
  definitions[settings.run] as StepDefinition<StepKind>;
