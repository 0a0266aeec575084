import { listWords } from '../../errors/list-words.js';
import type { Codec } from './codec.js';

export interface Compression {
  /** As DuckDB and RML call it. */
  readonly name: string;
  readonly extension: string;
  /** Tested against a file's first eight bytes, in hexadecimal. */
  readonly firstBytes: RegExp;
  /** Where DuckDB unpacks it: whether it also compares the checksum. */
  readonly duckdb?: 'checked' | 'unchecked';
  /** Whether every Spark unpacks a file with this extension, and fails on one that is cut. */
  readonly onSpark: boolean;
  codec(): Promise<Codec>;
}

export const compressions: readonly Compression[] = [
  {
    name: 'gzip',
    extension: 'gz',
    firstBytes: /^1f8b/,
    duckdb: 'unchecked',
    onSpark: true,
    codec: async () => (await import('./gzip.js')).gzip,
  },
  {
    name: 'zstd',
    extension: 'zst',
    firstBytes: /^(28b52ffd|5.2a4d18)/,
    duckdb: 'checked',
    // Spark needs Hadoop's native library for it.
    onSpark: false,
    codec: async () => (await import('./zstd.js')).zstd,
  },
  {
    name: 'bzip2',
    extension: 'bz2',
    firstBytes: /^425a683.(314159|177245)/,
    // Spark takes a file that is cut at the start or the end of a stream for a whole one.
    onSpark: false,
    codec: async () => (await import('./bzip2.js')).bzip2,
  },
];

export const compressionNames = (last: 'and' | 'or'): string =>
  listWords(
    compressions.map(({ name }) => name),
    last,
  );

export const compressionByName = (path: string): Compression | undefined =>
  compressions.find(({ extension }) => path.toLowerCase().endsWith(`.${extension}`));

/** That of the content, as written: `csv` for `a.csv` and for `a.csv.gz`. Empty where there is none. */
export function contentExtension(path: string): string {
  const name = compressionByName(path) ? path.slice(0, path.lastIndexOf('.')) : path;
  return /\.(\w+)$/.exec(name)?.[1] ?? '';
}

export const hasExtension = (path: string, extensions: readonly string[]): boolean =>
  extensions.includes(contentExtension(path).toLowerCase());
