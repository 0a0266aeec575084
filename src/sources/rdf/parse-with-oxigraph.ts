import { checkXml } from './check-xml.js';
import { jsonLdPieces, type Piece } from './json-ld-pieces.js';
import type { RdfFile } from './rdf-file.js';
import { rdfChunks } from './rdf-file.js';
import type { RdfFormat } from './rdf-format.js';

/** Oxigraph's quad. It holds memory that the collector cannot see. */
interface HeldQuad {
  toString(): string;
  free(): void;
}

const batchSize = 1000;
const randomLabel = /^[\da-f]{20,32}$/;
const label = /(?<=^| )_:(\S+)/g;

export const rdf12 = 'it has a triple term or a text direction, which are RDF 1.2.';

/** Batches of statements in N-Quads, without their full stops. */
export async function* parseWithOxigraph(
  file: RdfFile,
  { mediaType }: RdfFormat,
  memoryBytes?: number,
): AsyncGenerator<string[]> {
  const { parse } = await import('oxigraph');
  const options = { format: mediaType, base_iri: file.base };
  const lasting = new Map<string, number>();
  let unlabelled = 0;

  const statement = (quad: HeldQuad, numbers: Map<string, number>): string => {
    // Reading the terms one by one is slower, and crashes the optimizer of Node 20.
    const text = quad.toString();
    quad.free();
    // Oxigraph gives each unlabelled node a random label, which would differ in every job.
    return outsideLiteral(text, (terms) => {
      if (/<<\(|^@\S*--/.test(terms)) throw new Error(rdf12);
      return terms.replace(label, (_, name: string) => {
        if (!randomLabel.test(name)) return `_:b${name}`;
        if (!numbers.has(name)) numbers.set(name, unlabelled++);
        return `_:n${numbers.get(name)}`;
      });
    });
  };

  if (mediaType.endsWith('xml')) {
    const batch: string[] = [];
    for await (const quad of parse(checkXml(rdfChunks(file)), options)) {
      if (batch.push(statement(quad as unknown as HeldQuad, lasting)) === batchSize) yield batch.splice(0);
    }
    return yield batch;
  }
  for await (const piece of jsonLdPieces(file, memoryBytes)) {
    const numbers = piece.hasPlainLabels ? new Map<string, number>() : lasting;
    const quads = atFileLines(piece, () => parse(piece.bytes, options) as unknown as HeldQuad[]);
    for (let at = 0; at < quads.length; at += batchSize)
      yield quads.slice(at, at + batchSize).map((quad) => statement(quad, numbers));
  }
}

/** No IRI or label holds a quote, so a statement's first and last are those of its literal. */
function outsideLiteral(text: string, change: (terms: string) => string): string {
  const [start, end] = [text.indexOf('"'), text.lastIndexOf('"') + 1];
  return start < 0 ? change(text) : change(text.slice(0, start)) + text.slice(start, end) + change(text.slice(end));
}

function atFileLines<Result>({ lineShift }: Piece, parse: () => Result): Result {
  try {
    return parse();
  } catch (error) {
    if (lineShift === undefined) throw error;
    // A piece's columns are not those of its file.
    const position = /(?:at|between) line (\d+)[^:]*/;
    throw new Error((error as Error).message.replace(position, (_, line) => `at line ${Number(line) + lineShift}`));
  }
}
