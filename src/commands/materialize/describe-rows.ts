import type { RunResult } from '../../options/job-event.js';

const rowsThat = (count: number, one: string, many: string): string =>
  `${count.toLocaleString('en-US')} ${count === 1 ? `row ${one}` : `rows ${many}`}`;

/** Undefined where every row gave its triples. */
export function describeRows({
  mapping,
  rows,
  filtered = 0,
  rejected = 0,
  noSubject = 0,
}: RunResult): string | undefined {
  const parts = [
    filtered > 0 && rowsThat(filtered, 'was filtered out', 'were filtered out'),
    rejected > 0 && rowsThat(rejected, 'was rejected, whole or in part', 'were rejected, whole or in part'),
    noSubject > 0 && rowsThat(noSubject, 'had no subject and gave no triple', 'had no subject and gave no triple'),
  ].filter(Boolean);
  return parts.length > 0
    ? `Mapping ${mapping}: ${[rowsThat(rows, 'was read', 'were read'), ...parts].join('; ')}.`
    : undefined;
}
