import type { Engine } from '../../compute/engine.js';
import type { RejectSink } from '../../errors/reject.js';
import { scan } from '../../relation/build.js';
import type { QuadLines } from '../../relation/quads/quad-lines.js';
import type { Sql } from '../../relation/scalar.js';
import { refuseCut } from '../bytes/input-file.js';
import { allSigns, checkFiles, checkStream } from './check-lines.js';
import { convertDocument, type PrefixListener } from './convert-document.js';
import { numberLines } from './number-lines.js';
import { badLine, canonical, type Signs, scanLines } from './parse-lines.js';
import { openRdf, type RdfFile, rdfChunks, type Spool, saveStream } from './rdf-file.js';
import type { RdfFormat } from './rdf-format.js';

/** A file of lines, as the engine reads it. A copy has numbered lines, and its bad ones are already rejected. */
export interface LineFile {
  readonly file: RdfFile;
  readonly format: RdfFormat;
  readonly path: string;
  readonly packing: string;
  readonly isCopy: boolean;
  /** Of a packed file that has been read to its end already. */
  readonly signs?: Signs;
}

export async function openLineFile(
  file: RdfFile,
  format: RdfFormat,
  spool: Spool,
  onPrefix: PrefixListener,
): Promise<LineFile> {
  const input = openRdf(file);
  const { compression } = input;
  const direct = { file, format, path: file.path, packing: compression?.name ?? 'none', isCopy: false };
  const saved = async (body: AsyncIterable<string | Uint8Array>): Promise<LineFile> => ({
    ...direct,
    path: await saveStream(body, spool),
    packing: 'none',
  });
  if (format.parser !== 'engine') return saved(convertDocument(file, format, onPrefix, spool.memoryBytes));
  if (!compression) return direct;
  if (!compression.duckdb) return saved(rdfChunks(file));
  await refuseCut(input);
  if (compression.duckdb === 'checked') return direct;
  // With no checksum compared, a damaged file could give other values.
  return { ...direct, signs: await checkStream(rdfChunks(file), format.holdsGraphs, spool.signal) };
}

export async function signsOf(alike: readonly LineFile[], signal?: AbortSignal): Promise<Signs> {
  const { format, packing, isCopy } = alike[0] as LineFile;
  if (isCopy || packing !== 'none') return allSigns(alike.map(({ signs }) => signs));
  return checkFiles(
    alike.map(({ path }) => path),
    format.holdsGraphs,
    signal,
  );
}

/** For a file that the engine refuses. */
export async function copyLineFile(
  { file, format, path }: LineFile,
  engine: Engine,
  reject: RejectSink,
  spool: Spool,
): Promise<LineFile> {
  const lines = numberLines({ ...file, path }, reject);
  const copy = { file, format, path: await saveStream(lines, spool), packing: 'none', isCopy: true };
  const isBad = (holdsGraphs: boolean): Sql => `${canonical(holdsGraphs, `'${badLine}'`)} = '${badLine}'`;
  const bad = `SELECT * FROM (${linesOf([copy])}) WHERE ${isBad(format.holdsGraphs)}`;
  const report = `SELECT number, line, ${isBad(true)} AS malformed FROM (${bad}) ORDER BY CAST(number AS BIGINT)`;
  for await (const rows of engine.stream(report)) {
    await reject(
      rows.map(({ number, line, malformed }) => ({
        file: file.name,
        // A converted document's lines are not those of its file.
        line: format.parser === 'engine' ? Number(number) : undefined,
        value: line ?? '',
        reason:
          malformed === 'true' ? `is not valid ${format.name}` : `names a graph, which ${format.name} cannot hold`,
      })),
    );
  }
  return copy;
}

function linesOf(alike: readonly LineFile[]): Sql {
  const { packing, isCopy } = alike[0] as LineFile;
  const numbered = "split_part(line, ' ', 1) AS number, substr(line, instr(line, ' ') + 1) AS line";
  return `SELECT file_index, ${isCopy ? numbered : 'line'} FROM ${scanLines(
    alike.map(({ path }) => path),
    packing,
  )}`;
}

export function canonicalLines(alike: readonly LineFile[], signs?: Signs): QuadLines {
  const { format, isCopy } = alike[0] as LineFile;
  const line = canonical(format.holdsGraphs, isCopy ? 'NULL' : "error('bad line')", signs);
  const select = `SELECT * FROM (SELECT file_index, ${line} AS line FROM (${linesOf(alike)})) WHERE line IS NOT NULL`;
  return { relation: scan({ kind: 'select', select }, ['file_index', 'line']), holdsGraphs: format.holdsGraphs };
}
