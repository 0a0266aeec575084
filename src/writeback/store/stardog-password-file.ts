import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { QuadrilleError } from '../../errors/quadrille-error.js';
import { ifMissing } from '../../files/if-missing.js';
import type { Login } from '../sparql-store.js';

const field = String.raw`((?:[^:\\]|\\.)*)`;
const entry = new RegExp(`^${field}:${field}:${field}:${field}:(.*)$`);

/**
 * The login for a database from `~/.sdpass`, whose lines are `HOST:PORT:DATABASE:USER:PASSWORD`. The first line that
 * fits wins. With no `username`, a line has to name its user.
 */
export async function passwordFileLogin(database: URL, username?: string): Promise<Login | undefined> {
  const file = join(homedir(), '.sdpass');
  const text = await readFile(file, 'utf8').catch(ifMissing(''));
  const port = database.port || (database.protocol === 'https:' ? '443' : '80');
  const name = database.pathname.split('/').at(-1);
  for (const [at, line] of text.split(/\r\n?|\n/).entries()) {
    if (/^\s*(#|$)/.test(line)) continue;
    const fields = entry.exec(line.trimStart()) ?? refuseLine(file, at + 1);
    const [host = '', ownPort, db = '', user = '', password = ''] = fields
      .slice(1)
      .map((part) => part.replace(/\\([:\\])/g, '$1'));
    const fits =
      ['*', database.hostname].includes(host.toLowerCase()) &&
      (ownPort === '*' || ownPort === port) &&
      (db === '*' || encodeURIComponent(db) === name) &&
      (username === undefined ? user !== '*' : ['*', username].includes(user));
    if (fits) return { kind: 'password', username: username ?? user, password };
  }
  return undefined;
}

/** The line is not quoted, since it may hold a password. */
function refuseLine(file: string, line: number): never {
  throw new QuadrilleError('bad-connection', "A line of Stardog's password file has fewer than five fields.", {
    place: { file, line },
    hint: 'Write it as HOST:PORT:DATABASE:USER:PASSWORD.',
  });
}
