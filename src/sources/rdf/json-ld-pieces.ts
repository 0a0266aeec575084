import { buffer } from 'node:stream/consumers';
import { outlineJsonLd, type Run } from './outline-json-ld.js';
import type { RdfFile } from './rdf-file.js';
import { rdfChunks } from './rdf-file.js';

/** A document to parse, which is all of a file or stands for a part of it. */
export interface Piece {
  readonly bytes: Buffer;
  /** Turns a line of the piece into that of the file. */
  readonly lineShift?: number;
  /** None of its own labels can be taken for a random one, so random ones need not outlast it. */
  readonly hasPlainLabels?: boolean;
}

/** A long label in hexadecimal, or an escape that could hide one. */
const hexLabel = /_:[\da-f]{20,32}"|\\u00(?:3[\dAa]|5[Ff]|6[1-6])/;

/** Small documents that together say what the file does, since Oxigraph needs some 50 times a document's size. */
export async function* jsonLdPieces(file: RdfFile, memoryBytes?: number): AsyncGenerator<Piece> {
  const outline = await outlineJsonLd(rdfChunks(file), file.name, memoryBytes);
  if (!outline) return yield { bytes: await buffer(rdfChunks(file)) };
  const { head, runs, tail, tailLine } = outline;
  const headLines = head.toString().split('\n').length;
  // A context can put a label together from parts.
  const mayBuildLabels = /_:|\\u00(?:3a|5f)/i.test(`${head}${tail}`);
  // First with no nodes, so that a fault around the list is told at its own line.
  yield { bytes: Buffer.concat([head, tail]), lineShift: tailLine - headLines };
  for await (const [{ line }, nodes] of bytesOf(runs, rdfChunks(file))) {
    const text = nodes.toString('latin1');
    const hasPlainLabels = !mayBuildLabels && !hexLabel.test(text) && !(text.includes('@context') && /_:/.test(text));
    yield { bytes: Buffer.concat([head, nodes, tail]), lineShift: line - headLines, hasPlainLabels };
  }
}

async function* bytesOf(runs: readonly Run[], chunks: AsyncIterable<Uint8Array>): AsyncGenerator<[Run, Buffer]> {
  const parts: Uint8Array[] = [];
  let [offset, next] = [0, 0];
  for await (const chunk of chunks) {
    for (let run = runs[next]; run && run.start < offset + chunk.length; run = runs[++next]) {
      parts.push(chunk.subarray(Math.max(0, run.start - offset), run.end - offset));
      if (run.end > offset + chunk.length) break;
      yield [run, Buffer.concat(parts.splice(0))];
    }
    offset += chunk.length;
  }
}
