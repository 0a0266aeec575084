import { QuadrilleError } from '../../../errors/quadrille-error.js';
import type { InputFile } from '../../bytes/input-file.js';
import type { FileSettings } from '../file-settings.js';
import type { CutOptions, PieceSink } from '../format.js';
import { doubtfulFooter, findFooter } from './footer.js';
import { describeLeftOut } from './left-out.js';
import { readCsvHead } from './read-csv-head.js';
import { recordReader } from './record-reader.js';
import { type RecordBlock, scanRecords } from './scan-records.js';

/** Each piece gets the file's header, and its records as they are, with no footer. A byte-order mark says that it is now UTF-8. */
export async function cutCsv(
  file: InputFile,
  settings: FileSettings,
  pieces: PieceSink,
  { signal, onNotice }: CutOptions,
): Promise<void> {
  const { path } = file;
  const head = await readCsvHead(file, [], settings);
  if (!head) return;
  const readRecord = recordReader(head);
  let taken: { bytes: Buffer; ends: number[] };
  pieces.header = Buffer.from('\ufeff');

  const consume = (block: RecordBlock): number => {
    const { bytes, text, start, last } = block;
    if (start > 0) pieces.header = Buffer.concat([pieces.header, bytes.subarray(0, start)]);
    // Only the whole file can tell a footer.
    const footer = last ? findFooter(head, block) : undefined;
    if (footer?.leftOut) {
      const told = describeLeftOut([{ path, head: {}, footer: footer.leftOut }]);
      for (const message of told) onNotice?.(message);
    } else if (footer) {
      throw new QuadrilleError('data-error', `This line ${doubtfulFooter}.`, {
        place: { file: path, line: block.lineAt(footer.start) },
        hint: "Set it in the file that the step's properties name.",
      });
    }
    // The scanner ends the last block with a line feed of its own, which is no record.
    const stop = footer?.start ?? block.stop - Number(last);
    const ends: number[] = [];
    let at = start;
    while (at < stop) {
      const record = readRecord(text, at, last);
      if (!record) break;
      at = record.end;
      ends.push(at - start);
    }
    taken = { bytes: bytes.subarray(start, at), ends };
    return at;
  };
  const settle = (): Promise<boolean> => pieces.add(taken.bytes, taken.ends).then(() => signal.aborted);
  await scanRecords({ ...file, head }, { consume, settle });
  signal.throwIfAborted();
}
