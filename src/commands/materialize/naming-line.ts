import type { Properties } from '../../catalog/properties.js';
import type { RejectSink } from '../../errors/reject.js';
import type { LoadedRead } from '../../plan/plan-mappings.js';
import type { Source } from '../../sources/source.js';
import { sourceName, sources } from '../../sources/sources.js';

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
    const source: Source = sources[sourceName(read.from, properties)];
    return sink([{ ...first, line: await source.lineOfRow?.(read, first.file, first.row, properties) }, ...others]);
  };
}
