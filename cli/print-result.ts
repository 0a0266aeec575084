import type { JobResult } from '../src/index.js';
import { print } from './print.js';

/** Not `toLocaleString`, whose first call takes longer than a small import's SQL. */
export const grouped = (count: number): string => String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ',');

export const counted = (count: number, one: string, many = `${one}s`): string =>
  `${grouped(count)} ${count === 1 ? one : many}`;

export const triplesFromRows = ({ triples, rows }: Pick<JobResult, 'triples' | 'rows'>): string =>
  `${counted(triples, 'triple')} from ${counted(rows, 'row')}`;

export const badValues = (count: number): string => counted(count, 'bad value or record', 'bad values or records');

/** What a replace took out. Other jobs have nothing to say. */
export function removal({
  held,
  removed,
  triples,
}: Pick<JobResult, 'held' | 'removed' | 'triples'>): string | undefined {
  if (removed === undefined) return undefined;
  if (removed !== null)
    return `Removed ${held ? `${grouped(removed)} of ${counted(held, 'old triple')}` : counted(removed, 'triple')}.`;
  if (held === undefined) return 'Replaced the old contents, and cannot know how many triples that removed.';
  const least = held > triples ? `: at least ${grouped(held - triples)}` : '';
  return `Replaced ${counted(held, 'old triple')}, and cannot know how many of them that removed${least}.`;
}

/** With `outputIsData`, standard output holds quads, so even JSON goes to standard error. */
export function printResult({ json }: { readonly json?: boolean }, result: JobResult, outputIsData = false): void {
  const { rows, triples, skipped, seconds, rejects } = result;
  if (json) print(JSON.stringify(result), outputIsData ? 'stderr' : 'stdout');
  else {
    const made = rows > 0 ? triplesFromRows(result) : counted(triples, 'triple');
    console.error(`${made} in ${seconds.toFixed(2)} s (${grouped(triples / seconds)}/s)`);
    const taken = removal(result);
    if (taken) console.error(taken);
  }
  if (skipped > 0) console.error(`Skipped ${badValues(skipped)}. See ${rejects}`);
}
