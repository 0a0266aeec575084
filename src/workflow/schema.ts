import { z } from 'zod';
import {
  computing,
  partitioning,
  placing,
  replacing,
  shaping,
  skolemizing,
  tolerance,
  virtualGraph,
} from '../options/graphs.js';
import { keysOf, text, texts } from './option-keys.js';

// A step's fingerprint is a digest of its settings in the order of these keys. To move one makes finished steps run again.

const stepName = z.string().regex(/^[A-Za-z][\w-]{0,63}$/, 'a name is a letter, then letters, digits, "_" or "-"');

const common = {
  output: text.optional().describe("The step's folder. Default: its name, under the workflow's folder."),
  ...keysOf(computing),
};
const from = texts.describe('The earlier steps whose output it takes.');
const input = { from: from.optional(), inputs: texts.optional().describe('Paths or globs.') };
const namedGraph = keysOf(placing, { namedGraph: 'The graph of the triples that have none.' });
const sharding = {
  partitions: z.int().min(1).max(4096).default(16).describe('How many shards, by a hash of the subject.'),
  ...keysOf(tolerance, { maxErrors: 'Skip data errors, and fail past this many in one piece.' }),
  ...keysOf({ base: virtualGraph.base }),
};

const stepSchema = z.discriminatedUnion('run', [
  z
    .strictObject({
      run: z.literal('split'),
      ...common,
      ...input,
      records: z.int().min(1).default(1_000_000),
      properties: text.optional().describe('A file of csv.* properties.'),
    })
    .describe('Cuts RDF or CSV files into pieces.'),
  z.strictObject({ run: z.literal('parse'), ...common, ...input, ...sharding }).describe('Parses RDF into shards.'),
  z
    .strictObject({
      run: z.literal('materialize'),
      ...common,
      ...input,
      ...sharding,
      graph: texts.describe('virtual://NAME, or [PROPERTIES] [MAPPING].'),
      ...keysOf({ dataSource: virtualGraph.dataSource }),
      ...namedGraph,
      ...keysOf(
        { partitionColumn: partitioning.partitionColumn },
        { partitionColumn: 'The column by which a database is read in partitions.' },
      ),
      ...keysOf(shaping, { allowUnbound: 'Variables that may name no column.' }),
    })
    .describe('Maps a virtual graph into shards.'),
  z
    .strictObject({
      run: z.literal('pipe'),
      ...common,
      from,
      ...sharding,
      steps: text.describe('Such as @smush @unique.'),
    })
    .describe('Applies pipeline steps to shards or compiled partitions, and gives shards.'),
  z
    .strictObject({ run: z.literal('compile'), ...common, from, as: z.enum(['quads', 'triples']).default('quads') })
    .describe('Turns shards into read-only partitions: deduplicated, sorted and compressed.'),
  z
    .strictObject({
      run: z.literal('load'),
      ...common,
      from: text.describe('The compile step.'),
      target: text.describe("A registered target, a store's URL, or a file."),
      ...namedGraph,
      ...keysOf(replacing),
      ...keysOf(skolemizing),
    })
    .describe('Writes compiled partitions to a target.'),
  z
    .strictObject({
      run: z.literal('module'),
      ...common,
      ...input,
      path: text.describe('A JavaScript module whose default export is the step.'),
      with: z.record(z.string(), z.unknown()).optional().describe('Its options.'),
    })
    .describe('Runs your own code.'),
]);

export const workflowSchema = z
  .strictObject({
    folder: text
      .optional()
      .describe("Holds each step's folder. Default: the file's name, with .work for its extension."),
    steps: z.record(stepName, stepSchema).describe('By name. They run in this order.'),
  })
  .describe('A Quadrille workflow. Paths are relative to its file.');

export type StepSettings = z.output<typeof stepSchema>;
export type StepKind = StepSettings['run'];
