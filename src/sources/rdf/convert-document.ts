import { EventEmitter } from 'node:events';
import { QuadrilleError } from '../../errors/quadrille-error.js';
import { escapeLiteral } from '../../rdf/term.js';
import { XSD } from '../../rdf/vocabulary.js';
import { maxLineBytes, separator } from './parse-lines.js';
import { parseWithOxigraph, rdf12 } from './parse-with-oxigraph.js';
import type { RdfFile } from './rdf-file.js';
import { rdfChunks } from './rdf-file.js';
import type { RdfFormat } from './rdf-format.js';

interface ParsedTerm {
  readonly termType: string;
  readonly value: string;
  readonly language?: string;
  readonly direction?: string | null;
  readonly datatype?: { readonly value: string };
}

type ParsedQuad = Readonly<Record<'subject' | 'predicate' | 'object' | 'graph', ParsedTerm>>;

export type PrefixListener = (name: string, namespace: string) => void;

/** A document's quads as lines of N-Quads. */
export async function* convertDocument(
  file: RdfFile,
  format: RdfFormat,
  onPrefix: PrefixListener,
  memoryBytes?: number,
): AsyncGenerator<string> {
  try {
    const batches =
      format.parser === 'n3' ? parseWithN3(file, format, onPrefix) : parseWithOxigraph(file, format, memoryBytes);
    for await (const batch of batches) yield batch.map(lineOf).join('').replaceAll(separator, '\\U0010FFFF');
  } catch (cause) {
    const error = cause as NodeJS.ErrnoException;
    if (error instanceof QuadrilleError || error.syscall) throw error;
    const line = Number(/\bline (\d+)/.exec(error.message)?.[1]) || undefined;
    throw new QuadrilleError(
      'rdf-syntax',
      `This file cannot be read as ${format.name}: ${error.message.slice(0, 300)}`,
      {
        place: { file: file.name, line },
        hint: 'Correct it, and save it as UTF-8. Only in N-Triples and N-Quads can a bad statement be skipped.',
      },
    );
  }
}

async function* parseWithN3(
  file: RdfFile,
  { mediaType }: RdfFormat,
  onPrefix: PrefixListener,
): AsyncGenerator<string[]> {
  const { DataFactory, Parser } = await import('n3');
  const quads: string[] = [];
  // N3.js parses each piece as it is emitted. Its own stream would decode bytes that are not UTF-8 silently.
  const input = new EventEmitter();
  // N3.js would number the unlabelled nodes of all documents together.
  let unlabelled = 0;
  const factory = { ...DataFactory, blankNode: (label = `n${unlabelled++}`) => DataFactory.blankNode(label) };
  new Parser({ format: mediaType, baseIRI: file.base, blankNodePrefix: 'b', factory }).parse(
    input,
    (error, quad) => {
      if (error) throw error;
      if (quad) quads.push(statementOf(quad));
    },
    (name, namespace) => onPrefix(name, namespace.value),
  );
  const decoder = new TextDecoder('utf-8', { fatal: true });
  for await (const chunk of rdfChunks(file)) {
    input.emit('data', decoder.decode(chunk, { stream: true }));
    yield quads.splice(0);
  }
  input.emit('data', `${decoder.decode()}\n`);
  input.emit('end');
  yield quads;
}

function statementOf({ subject, predicate, object, graph }: ParsedQuad): string {
  const where = graph.termType === 'DefaultGraph' ? '' : ` ${termOf(graph)}`;
  return `${termOf(subject)} ${termOf(predicate)} ${termOf(object)}${where}`;
}

function lineOf(statement: string): string {
  const line = `${statement} .\n`;
  if (line.length * 3 < maxLineBytes || Buffer.byteLength(line) <= maxLineBytes) return line;
  const [subject] = line.slice(0, 200).split(' ');
  throw new Error(`a statement about ${subject} is over the limit of ${maxLineBytes / 2 ** 20} MiB.`);
}

function termOf(term: ParsedTerm): string {
  const { termType, value } = term;
  if (termType === 'NamedNode') return `<${value}>`;
  if (termType === 'BlankNode') return `_:${value}`;
  if (termType !== 'Literal' || term.direction) throw new Error(rdf12);
  const quoted = `"${/["\\\n\r]/.test(value) ? escapeLiteral(value) : value}"`;
  if (term.language) return `${quoted}@${term.language}`;
  const datatype = term.datatype?.value;
  return datatype === `${XSD}string` ? quoted : `${quoted}^^<${datatype}>`;
}
