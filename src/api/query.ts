import type { QueryResult, ResultTerm } from '../commands/targets/query-target.js';
import { rethrow } from '../errors/describe-error.js';
import type { JobResult } from '../jobs/job.js';
import type { ExportOptions, QueryOptions } from '../options/targets.js';
import { exportOptions, queryOptions } from '../options/targets.js';
import { text } from '../options/value-rules.js';
import { checkArgument, checkOptions } from './check-options.js';

export type { ExportOptions, QueryOptions, QueryResult, ResultTerm };

/** Asks a store. An embedded store loads only the quads that the query can touch, up to its size limit. */
export async function query(db: string, sparql: string, options: QueryOptions = {}): Promise<QueryResult> {
  checkArgument('db', db, text);
  checkArgument('sparql', sparql, text);
  checkOptions(options, queryOptions);
  return (await import('../commands/targets/query-target.js')).queryTarget(db, sparql, options);
}

/** Writes a store's graphs, or one of them, to an RDF file or to `-`. It works at any size. */
export async function exportTarget(db: string, file: string, options: ExportOptions = {}): Promise<JobResult> {
  checkArgument('db', db, text);
  checkArgument('file', file, text);
  checkOptions(options, exportOptions);
  return (await import('../commands/targets/export-target.js')).exportTarget(db, file, options).catch(rethrow);
}
