import type { Compression } from '../../compute/compute.js';
import { QuadrilleError } from '../../errors/quadrille-error.js';

export interface FileFormat {
  readonly name: string;
  readonly holdsGraphs: boolean;
  readonly usesPrefixes: boolean;
  readonly compression: Compression;
}

const syntaxes: Readonly<Record<string, Omit<FileFormat, 'compression'>>> = {
  nt: { name: 'N-Triples', holdsGraphs: false, usesPrefixes: false },
  nq: { name: 'N-Quads', holdsGraphs: true, usesPrefixes: false },
  ttl: { name: 'Turtle', holdsGraphs: false, usesPrefixes: true },
  trig: { name: 'TriG', holdsGraphs: true, usesPrefixes: true },
};

const compressions: Readonly<Record<string, Compression>> = { gz: 'gzip', zst: 'zstd' };

const ending = /\.(nt|nq|ttl|trig)(?:\.(gz|zst))?$/;

export const standardOutput = '-';

/** Whether a file target can have this name. */
export const isFileTarget = (path: string): boolean => path === standardOutput || ending.test(path.toLowerCase());

export function fileFormat(path: string): FileFormat {
  const [, extension = '', packing = ''] = ending.exec(path === standardOutput ? '.nq' : path.toLowerCase()) ?? [];
  const syntax = syntaxes[extension];
  if (syntax) return { ...syntax, compression: compressions[packing] ?? 'none' };
  throw unknownFormatError(path);
}

export const unknownFormatError = (path: string): QuadrilleError =>
  new QuadrilleError('unknown-file-format', `The name ${path} does not say which RDF format to write.`, {
    kind: 'usage',
    hint: 'End it in .nt, .nq, .ttl or .trig, which .gz or .zst may follow. End a folder in a slash, or give - for standard output.',
  });
