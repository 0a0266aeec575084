import { readFile } from 'node:fs/promises';
import { text } from 'node:stream/consumers';
import { type Command, Option } from 'commander';
import { type ExportOptions, exportTarget, query } from '../src/index.js';
import { addConnectionFlags } from './connection-flags.js';
import { addJobFlags } from './job-flags.js';
import { printText } from './print.js';
import { printResult } from './print-result.js';
import { formatQueryResult, type QueryFormat, queryFormats } from './query-output.js';
import { type Flags, readFlags } from './read-flags.js';
import { usage } from './usage.js';
import { watchJob } from './watch-job.js';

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
const isSparql = (text: string): boolean => /\{|^\s*(select|ask|construct|describe|prefix|base)[\s*<?]/i.test(text);

async function queryText(given: string): Promise<string> {
  if (isSparql(given)) return given;
  return (await (given === '-' ? text(process.stdin) : readFile(given, 'utf8'))).replace(/^\uFEFF/, '');
}

async function runQuery(
  db: string,
  given: string,
  { format, ...flags }: Flags<{ format: QueryFormat }>,
): Promise<void> {
  if (!isSparql(given) && (isSparql(db) || /\.(rq|sparql)$/i.test(db)) && !/\.(rq|sparql)$/i.test(given)) {
    throw usage('The store comes first, and then the query.', 'Write: quadrille query DB SPARQL|FILE');
  }
  const options = await readFlags(flags);
  const sparql = await queryText(given);
  printText(formatQueryResult(await watchJob(options, (job) => query(db, sparql, job)), format));
}

async function runExport(db: string, file: string, flags: Flags<ExportOptions>): Promise<void> {
  printResult(flags, await watchJob(await readFlags(flags), (job) => exportTarget(db, file, job)), file === '-');
}
