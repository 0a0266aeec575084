import { type Place, QuadrilleError } from './quadrille-error.js';

const excerptWidth = 120;

const systemHints: Readonly<Record<string, string>> = {
  ENOENT: 'Check the path.',
  EACCES: 'Check the permissions of that path.',
  EPERM: 'Check the permissions of that path.',
  EROFS: 'Choose a path that can be written.',
  EISDIR: 'Name a file, not a folder.',
  ENOTDIR: 'Check the path.',
  ENOSPC: 'The disk is full. Free some space, or give --work-dir a folder on a larger disk.',
  EDQUOT: 'The disk quota is used up. Free some space, or give --work-dir a folder on a larger disk.',
};

/** Whatever is not ours, a cancel or the operating system's is a bug. */
export function toQuadrilleError(cause: unknown): QuadrilleError {
  if (cause instanceof QuadrilleError) return cause;
  const error: NodeJS.ErrnoException = cause instanceof Error ? cause : new Error(String(cause));
  if (error.name === 'AbortError') return new QuadrilleError('cancelled', 'The job was cancelled.', { cause });
  if (error.syscall) {
    const isMissing = error.code === 'ENOENT' && error.path !== undefined && /^(open|access|stat)$/.test(error.syscall);
    const message = isMissing ? `There is no file or folder ${error.path}.` : error.message;
    return new QuadrilleError('system', message, { hint: systemHints[error.code ?? ''], cause });
  }
  return new QuadrilleError('bug', error.message, { kind: 'bug', hint: 'This is a bug in Quadrille.', cause });
}

/** For a `catch` at the library's edge, so that a caller needs to know one class of error. */
export function rethrow(cause: unknown): never {
  throw toQuadrilleError(cause);
}

/** What, where and what to do, with no stack trace. */
export function describeError(cause: unknown): string {
  const { message, place, hint } = toQuadrilleError(cause);
  return [message, ...(place ? describePlace(place) : []), ...(hint ? [`hint: ${hint}`] : [])].join('\n');
}

function describePlace({ file, line, column, excerpt }: Place): string[] {
  const parts = [file, line && `line ${line}`, column && `column ${column}`].filter(Boolean);
  const lines = parts.length > 0 ? [`  at ${parts.join(', ')}`] : [];
  if (excerpt === undefined) return lines;
  const start = Math.max(0, (column ?? 1) - excerptWidth / 2);
  lines.push(`  | ${excerpt.slice(start, start + excerptWidth).replaceAll('\t', ' ')}`);
  if (column) lines.push(`  | ${' '.repeat(column - 1 - start)}^`);
  return lines;
}
