import { readFile } from 'node:fs/promises';
import { type Pair, parseLines } from 'dot-properties';
import { QuadrilleError } from '../errors/quadrille-error.js';
import { isSecretKey } from '../errors/redact-secrets.js';

/** The keys of a Stardog properties file. A job's have their `${ENV}` references replaced. */
export type Properties = Readonly<Record<string, string>>;

/** Reads a Java properties file in UTF-8. `${ENV}` references stay as written. */
export async function readProperties(path: string): Promise<Properties> {
  const bytes = await readFile(path);
  try {
    return parseProperties(new TextDecoder('utf-8', { fatal: true }).decode(bytes));
  } catch (cause) {
    throw new QuadrilleError('bad-encoding', 'This properties file is not UTF-8.', {
      place: { file: path },
      hint: 'Save it as UTF-8, or write other characters as \\uXXXX.',
      cause,
    });
  }
}

/** These hold SQL names, or go to a driver as they are. */
const keepsQuotes = /^(?:sql|default\.mapping|unique|ext)\./;

/** Java's rules, except that unescaped blanks after a value and quotes around it are dropped, but never from a secret. */
export function parseProperties(text: string): Properties {
  const lines = text.replace(/\r\n?/g, '\n');
  const pairs = parseLines(lines, true).filter((line): line is Required<Pair> => line.type === 'PAIR');
  return Object.fromEntries(
    pairs.map(({ key, value, range: [, , start, end] }) => {
      const written = lines.slice(start, end);
      // One backslash more than there are pairs of them escapes the first blank.
      const [, backslashes = '', blanks = ''] = /(?<!\\)(\\*)(?<![ \t])([ \t]+)$/.exec(written) ?? [];
      const unseen = isSecretKey(key) || /\n[ \t\f]*$/.test(written) ? 0 : blanks.length - (backslashes.length % 2);
      const trimmed = value.slice(0, value.length - unseen);
      const quoted = /^["']/.test(written) && /^(["'])(?:(?!\1).)+\1$/s.test(trimmed);
      return [key, quoted && !isSecretKey(key) && !keepsQuotes.test(key) ? trimmed.slice(1, -1) : trimmed];
    }),
  );
}

/** Replaces each `${ENV}` by that variable; `$${` is a literal `${`. The result is for use, never for storing. */
export function resolveSecrets(properties: Properties): Properties {
  return Object.fromEntries(Object.entries(properties).map(([key, value]) => [key, resolveSecret(value, key)]));
}

/** `what` names the setting in the error. */
export function resolveSecret(value: string, what: string): string {
  return value.replace(/\$\$\{|\$\{([A-Za-z_]\w*)\}/g, (_, name: string | undefined) => {
    if (name === undefined) return '${';
    const resolved = Object.hasOwn(process.env, name) ? process.env[name] : undefined;
    if (resolved !== undefined) return resolved;
    throw new QuadrilleError('unset-variable', `${what} needs the environment variable ${name}, which is not set.`, {
      hint: `Set ${name}. For a literal \${, write $\${.`,
    });
  });
}
