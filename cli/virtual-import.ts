import type { Command } from 'commander';
import { type ImportOptions, importVirtualGraph, type Preview, previewVirtualGraph } from '../src/index.js';
import { addConnectionFlags, type ConnectionFlags, readConnectionFlags } from './connection-flags.js';
import { addGraphFlags, type GraphFlags, readGraphFlags } from './graph-flags.js';
import { addErrorFlags, addJobFlags, grouped, type JobFlags, printResult, watchJob, wholeNumber } from './job-flags.js';

interface ImportFlags extends ImportOptions, ConnectionFlags, GraphFlags, JobFlags {
  readonly dryRun?: boolean;
  readonly verbose?: boolean;
}

const examples = `
DB is a registered target ("local" always exists), the URL of a store, a file
(.nt, .nq, .ttl or .trig, also .gz or .zst), or - for N-Quads on standard output.

Examples:
  quadrille virtual import people.nt people.sms people.csv
  quadrille virtual import -g urn:people --remove-all http://localhost:3030/kg crm.properties people.sms
  quadrille virtual import local virtual://people`;

export function addVirtualImportCommand(virtual: Command): void {
  const command = virtual
    .command('import')
    .description('map a source to RDF and write it to a target')
    .usage('[options] DB [PROPERTIES] [MAPPING] [INPUT...]')
    .argument('<DB>')
    .argument('[files...]')
    .option('-g, --named-graph <iri>', 'the target graph (default: the default graph)')
    .option('--remove-all', 'replace the target graph (default: add to it)')
    .option('--allow-shrink', 'let a replace leave the graph empty')
    .option('--partition-column <column>', 'also -pc: the column by which a database is read in partitions')
    .option('--partitions <count>', 'how many partitions', wholeNumber(1))
    .option('--skolemize', 'mint stable IRIs in place of blank nodes')
    .option('--pipe <steps>', "pipeline steps to apply before the write, such as '@smush @unique'")
    .option('--dry-run', 'show the columns, the plan, its SQL and a few triples, and write nothing')
    .option('-v, --verbose', 'print a line for each mapping')
    .addHelpText('after', examples);
  addConnectionFlags(addJobFlags(addErrorFlags(addGraphFlags(command)))).action(runImport);
}

async function runImport(db: string, files: string[], flags: ImportFlags): Promise<void> {
  const options = { ...flags, ...(await readConnectionFlags(flags)), ...(await readGraphFlags(flags)) };
  if (flags.dryRun) {
    const preview = await watchJob(flags, (job) => previewVirtualGraph(files, { ...options, ...job }));
    console.log(flags.json ? JSON.stringify(preview) : describePreview(preview));
    return;
  }
  const result = await watchJob(flags, (job) => importVirtualGraph(db, files, { ...options, ...job }));
  for (const { mapping, rows, triples } of flags.verbose ? result.runs : []) {
    console.error(`${mapping}: ${grouped(triples)} triples from ${grouped(rows)} rows`);
  }
  printResult(flags, result, db === '-');
}

function describePreview({ sources, plan, sample, rows, triples, limit }: Preview): string {
  return [
    ...sources.flatMap(({ relation, mappings, columns }) => [
      `Columns of ${relation}, read by ${mappings.join(', ')}:`,
      ...columns.map(({ name, sql, type }) => `  ${name}: ${sql ? `${type}, as ${sql}` : 'not used'}`),
      '',
    ]),
    'Plan:',
    ...plan.map(({ name, purpose, select }, at) => `-- ${at + 1}. ${name}: ${purpose}\n${select};\n`),
    'Triples:',
    ...sample,
    '',
    `${grouped(triples)} triples from ${grouped(rows)} rows (at most ${grouped(limit)} of each source). Nothing was written.`,
  ].join('\n');
}
