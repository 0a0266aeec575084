import { QuadrilleError } from '../../../errors/quadrille-error.js';
import type { Reject } from '../../../errors/reject.js';
import { hasExtension } from '../../../files/compression/compressions.js';
import { type InputFile, readHead } from '../../bytes/input-file.js';
import { encodingOf, headText } from '../encoding.js';
import type { FileLoad } from '../format.js';
import { scanText, type TextBlock } from '../scan-text.js';
import { JsonScanner } from './json-scanner.js';
import { JsonFault } from './json-tokens.js';
import type { Position } from './path-matcher.js';
import type { RowCollector } from './row-collector.js';

const headBytes = 65_536;
const excerptBytes = 60;
const lineBytes = 4096;

/**
 * Gives the file's values to `rows`, and says whether it had any. A bad line of JSON Lines is a data error.
 * Any other fault ends the job, since nobody can tell where the next value starts.
 */
export async function scanJsonFile(
  file: InputFile,
  root: Position,
  rows: RowCollector,
  load: FileLoad,
  loadBatches: () => Promise<void>,
): Promise<boolean> {
  const head = await readHead(file, headBytes);
  const encoding = encodingOf(head, load.settings.encoding);
  const text = headText(head, encoding, file.path);
  if (head.length < headBytes && text.trim() === '') return false;
  const scanner = new JsonScanner(root, rows);
  const isLines = isJsonLines(text, file.path);
  rows.isTentative = isLines;
  let rejects: Reject[] = [];

  const scanLines = ({ bytes }: TextBlock): number => {
    let start = 0;
    for (let end = bytes.indexOf(10) + 1; end > 0 && !rows.hasEnough; end = bytes.indexOf(10, end) + 1) {
      const misfits = rows.misfits.length;
      for (const writer of rows.writers) writer.mark();
      try {
        scanner.scan(bytes, start, end);
        if (!scanner.isBetweenValues && !rows.hasEnough) throw new JsonFault(end, 'the line ends inside a value');
      } catch (fault) {
        if (!(fault instanceof JsonFault)) throw fault;
        scanner.reset();
        rows.dropLine();
        rows.misfits.length = misfits;
        rows.misfits.push({
          offset: start,
          reason: `is not valid JSON: ${fault.reason}`,
          length: lineBytes,
          dropsRecord: true,
        });
      }
      start = end;
    }
    return start;
  };

  const scanWhole = ({ bytes, last, lineAt }: TextBlock): number => {
    try {
      // A CR at the very end may be half of a CRLF, which counts as one line end.
      const used = scanner.scan(bytes, 0, bytes.length - Number(bytes.at(-1) === 13));
      if (last && !scanner.isBetweenValues && !rows.hasEnough)
        throw new JsonFault(bytes.length - 1, 'the file ends inside a value');
      return used;
    } catch (fault) {
      if (!(fault instanceof JsonFault)) throw fault;
      const near = excerpt(bytes, fault.offset, excerptBytes);
      throw new QuadrilleError(
        'bad-json',
        `This file is not valid JSON: ${fault.reason}${near && `, at ${JSON.stringify(near)}`}.`,
        {
          place: { file: file.path, line: lineAt(fault.offset) },
          hint: 'Fix the file, or export it again.',
        },
      );
    }
  };

  await scanText(file, encoding, {
    consume: (block) => {
      rows.bytes = block.bytes;
      rows.misfits = [];
      const used = isLines ? scanLines(block) : scanWhole(block);
      rejects = rows.misfits.map(({ offset, length = excerptBytes, column, reason }) => {
        const value = excerpt(block.bytes, offset, length);
        return { file: file.path, line: block.lineAt(offset), column, value, reason };
      });
      return used;
    },
    settle: async () => {
      load.options.signal.throwIfAborted();
      if (rejects.length > 0) await load.options.reject(rejects);
      rows.flush();
      await loadBatches();
      load.onRows(rows.writers[0]?.rows ?? 0);
      return rows.hasEnough;
    },
    tooLongHint: 'Split that value.',
  });
  return true;
}

const excerpt = (bytes: Buffer, start: number, length: number): string =>
  bytes.toString('utf8', start, start + length).replace(/[\r\n].*/s, '');

/** The first line is a whole value. In a file that is named as JSON Lines, the first may be the bad one. */
function isJsonLines(head: string, path: string): boolean {
  const lines = head.trimStart().split('\n', 3).slice(0, -1);
  return lines.slice(0, hasExtension(path, ['jsonl', 'ndjson']) ? 2 : 1).some((line) => {
    try {
      return /^[[{]/.test(line) && Boolean(JSON.parse(line));
    } catch {
      return false;
    }
  });
}
