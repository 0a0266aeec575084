import type { Properties } from '../../catalog/properties.js';
import type { RejectSink } from '../../errors/reject.js';
import type { LoadedRead } from '../../plan/plan-mappings.js';

/** Gives the first bad value its line, since titles and the header keep a row's number from matching a spreadsheet's. */
export function namingLine(sink: RejectSink, reads: readonly LoadedRead[], properties: Properties): RejectSink {
  return async (rejects) => {
    const [first, ...others] = rejects;
    const { read } =
      reads.find(
        ({ read, table }) =>
          read.mappings.includes(first?.mapping ?? '') && table.files?.some(({ path }) => path === first?.file),
      ) ?? {};
    if (!read || first?.file === undefined || first.row === undefined) return sink(rejects);
    const { lineOfRecord } = await import('../../sources/files/csv/line-of-record.js');
    return sink([{ ...first, line: await lineOfRecord(first.file, first.row, read, properties) }, ...others]);
  };
}
