import { createHash, randomBytes } from 'node:crypto';

const hashes: Readonly<Record<string, string>> = { MD5: 'md5', 'SHA-256': 'sha256', 'SHA-512-256': 'sha512-256' };

/** Gives the `Authorization` header of one request. */
export type Signer = (method: string, url: URL) => string;

/** Answers the Digest challenge in a `WWW-Authenticate` header (RFC 7616), if it has one that we can answer. */
export function digestSigner(header: string, username: string, password: string): Signer | undefined {
  const challenge = header.split(/(?:^|,)\s*Digest\s/i)[1] ?? '';
  const fields = [...challenge.matchAll(/([\w-]+)=(?:"((?:[^"\\]|\\.)*)"|([^\s,]+))/g)].map(
    ([, name = '', quoted, bare]) => [name.toLowerCase(), quoted?.replace(/\\(.)/g, '$1') ?? bare],
  );
  // Reversed, so the fields of a later challenge in the same header do not win.
  const {
    realm = '',
    nonce,
    opaque,
    qop,
    algorithm = 'MD5',
  } = Object.fromEntries(fields.reverse()) as Record<string, string | undefined>;
  const hashName = hashes[algorithm.toUpperCase().replace(/-SESS$/, '')];
  if (nonce === undefined || hashName === undefined) return undefined;
  const hash = (...parts: string[]): string => createHash(hashName).update(parts.join(':')).digest('hex');
  let uses = 0;
  return (method, { pathname, search }) => {
    const uri = pathname + search;
    const cnonce = randomBytes(12).toString('hex');
    const nc = (++uses).toString(16).padStart(8, '0');
    const secret = hash(username, realm, password);
    const key = /-sess$/i.test(algorithm) ? hash(secret, nonce, cnonce) : secret;
    const response = hash(key, nonce, ...(qop ? [nc, cnonce, 'auth'] : []), hash(method, uri));
    const user = Buffer.from(username).toString('latin1');
    const quoted = Object.entries({
      username: user,
      realm,
      nonce,
      uri,
      response,
      opaque,
      cnonce: qop && cnonce,
    }).flatMap(([name, value]) => (value === undefined ? [] : `${name}="${value.replace(/["\\]/g, '\\$&')}"`));
    return `Digest ${[...quoted, `algorithm=${algorithm}`, ...(qop ? ['qop=auth', `nc=${nc}`] : [])].join(', ')}`;
  };
}
