import { readFile } from 'node:fs/promises';
import { text } from 'node:stream/consumers';
import { type Command, Option } from 'commander';
import { type ExportOptions, exportTarget, query } from '../src/index.js';
import { addConnectionFlags, type ConnectionFlags, readConnectionFlags } from './connection-flags.js';
import { type GraphFlags, readGraphFlags } from './graph-flags.js';
import { addJobFlags, type JobFlags, printResult, watchJob } from './job-flags.js';
import { formatQueryResult, type QueryFormat, queryFormats } from './query-output.js';

type QueryFlags = ConnectionFlags & GraphFlags & { readonly format: QueryFormat };
type ExportFlags = ConnectionFlags &
  GraphFlags &
  JobFlags &
  Pick<ExportOptions, 'namedGraph' | 'removeAll' | 'allowShrink'>;

export function addQueryCommands(program: Command): void {
  addConnectionFlags(
    program
      .command('query')
      .description('ask a store in SPARQL')
      .argument('<DB>', 'a registered target, such as local, or the URL of a store')
      .argument('<SPARQL|FILE>', 'the query, its file, or - for standard input')
      .addOption(new Option('-f, --format <format>', 'how to print solutions').choices(queryFormats).default('table'))
      .option('--prefixes <file>', 'a Turtle file of prefixes that the query does not declare'),
  ).action(runQuery);

  const exporting = program
    .command('export')
    .description("write a store's graphs to a file")
    .argument('<DB>', 'a registered target, such as local, or the URL of a store')
    .argument('<FILE>', '.nt, .nq, .ttl or .trig, also .gz or .zst, or - for N-Quads on standard output')
    .option('-g, --named-graph <iri>', 'only this graph, or "default" (default: all graphs)')
    .option('--remove-all', 'replace the file if it exists')
    .option('--allow-shrink', 'let an empty export replace it')
    .option('--prefixes <file>', 'a Turtle file of prefixes for Turtle and TriG');
  addConnectionFlags(addJobFlags(exporting)).action(runExport);
}

/** Every query has a brace, or is a DESCRIBE. */
async function queryText(given: string): Promise<string> {
  if (given !== '-' && /\{|^\s*(select|ask|construct|describe|prefix|base)[\s*<?]/i.test(given)) return given;
  return (await (given === '-' ? text(process.stdin) : readFile(given, 'utf8'))).replace(/^\uFEFF/, '');
}

async function runQuery(db: string, given: string, flags: QueryFlags): Promise<void> {
  const options = { ...(await readConnectionFlags(flags)), ...(await readGraphFlags(flags)) };
  const sparql = await queryText(given);
  const result = await watchJob({}, ({ signal }) => query(db, sparql, { ...options, signal }));
  process.stdout.write(formatQueryResult(result, flags.format));
}

async function runExport(db: string, file: string, flags: ExportFlags): Promise<void> {
  const options = { ...flags, ...(await readConnectionFlags(flags)), ...(await readGraphFlags(flags)) };
  printResult(flags, await watchJob(flags, (job) => exportTarget(db, file, { ...options, ...job })), file === '-');
}
