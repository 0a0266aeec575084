import { isSecretParameter, mask, shortestMasked } from '../../errors/redact-secrets.js';
import type { SparqlStore } from '../sparql-store.js';

function secretsOf({ url, endpoints, login }: SparqlStore): string[] {
  const inUrls = [url, ...Object.values(endpoints)].flatMap((address) =>
    [...new URLSearchParams(address.replace(/^[^?]*/, ''))].flatMap(([name, value]) =>
      isSecretParameter(name) ? value : [],
    ),
  );
  if (!login) return inUrls;
  if (login.kind === 'token') return [...inUrls, login.token.replace(/^GDB /, '')];
  return [...inUrls, login.password, Buffer.from(`${login.username}:${login.password}`).toString('base64')];
}

/** Matches a character as it is, or as a URL, a form, JSON or HTML writes it. */
function spellings(character: string): string {
  if (/[a-z\d]/i.test(character)) return character;
  const itself = `\\u{${character.codePointAt(0)?.toString(16)}}`;
  const encoded = Buffer.from(character).toString('hex').replace(/../g, '%(?:25)?$&');
  return String.raw`(?:${encoded}|(?:\\u[\da-f]{4}){${character.length}}|&#?\w{1,8};|\\?${character === ' ' ? '[ +]' : itself})`;
}

/** Hides the target's own secrets in what its store says, since a store may repeat a request or a login. */
export function maskSecrets(target: SparqlStore, said: string): string {
  return [...new Set(secretsOf(target))]
    .filter((secret) => secret.length >= shortestMasked)
    .sort((one, other) => other.length - one.length)
    .reduce((shown, secret) => shown.replace(new RegExp([...secret].map(spellings).join(''), 'giu'), mask), said);
}
