import { isUtf8 } from 'node:buffer';
import type { RejectSink } from '../../errors/reject.js';
import { maxLineBytes, separator } from './parse-lines.js';
import type { RdfFile } from './rdf-file.js';
import { rdfChunks } from './rdf-file.js';

const shownBytes = 1000;
const separatorBytes = Buffer.from(separator).toString('latin1');

/**
 * A copy of a line-based file that the engine always accepts: each line after its number, ended by a line feed.
 * Bytes are held as Latin-1 text, so a line that is not UTF-8 spoils no other.
 */
export async function* numberLines(file: RdfFile, reject: RejectSink): AsyncGenerator<Buffer> {
  let number = 0;
  const copy = async (lines: readonly string[]): Promise<Buffer> => {
    const first = number + 1;
    number += lines.length;
    const joined = (some: readonly string[]): Buffer => {
      const text = some.map((line, at) => `${first + at} ${line}\n`).join('');
      return Buffer.from(text.replaceAll(separatorBytes, '\\U0010FFFF'), 'latin1');
    };
    const whole = joined(lines);
    if (whole.length <= maxLineBytes && isUtf8(whole)) return whole;
    const reasons = lines.map(faultOf);
    const shown = (at: number): string => Buffer.from(lines[at]?.slice(0, shownBytes) ?? '', 'latin1').toString();
    await reject(
      reasons.flatMap((reason, at) =>
        reason ? [{ file: file.name, line: first + at, value: shown(at), reason }] : [],
      ),
    );
    return joined(lines.map((line, at) => (reasons[at] ? '' : line)));
  };

  let open = '';
  let afterReturn = false;
  for await (const chunk of rdfChunks(file)) {
    const text = chunk.toString('latin1');
    const [head = '', ...rest] = text.slice(afterReturn && text.startsWith('\n') ? 1 : 0).split(/\r\n|\n|\r/);
    if (text) afterReturn = text.endsWith('\r');
    if (open.length <= maxLineBytes) open += head;
    if (rest.length === 0) continue;
    const lines = [open, ...rest];
    open = lines.pop() ?? '';
    yield await copy(lines);
  }
  yield await copy([open]);
}

function faultOf(line: string): string | undefined {
  if (line.length > maxLineBytes) return `starts a line of more than ${maxLineBytes / 2 ** 20} MiB, which is the limit`;
  return isUtf8(Buffer.from(line, 'latin1')) ? undefined : 'is not UTF-8, as RDF must be';
}
