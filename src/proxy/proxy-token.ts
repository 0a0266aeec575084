import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { type HomeOption, homeFolder } from '../files/home.js';
import { withLock } from '../files/lock.js';
import { readVersioned } from '../files/read-versioned.js';

const tokenVersion = 1;

/** `$QUADRILLE_TOKEN`, or one that is generated at first use and kept. */
export async function proxyToken(options: HomeOption = {}): Promise<string> {
  if (process.env.QUADRILLE_TOKEN) return process.env.QUADRILLE_TOKEN;
  const path = join(homeFolder(options), 'proxy-token.json');
  return withLock(`${path}.lock`, async (turn) => {
    const kept = await readVersioned<{ version: number; token: string }>(path, tokenVersion);
    if (kept?.token) return kept.token;
    const token = randomBytes(32).toString('base64url');
    await turn.write(path, { version: tokenVersion, token });
    return token;
  });
}
