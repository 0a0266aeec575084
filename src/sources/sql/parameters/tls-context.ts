import { createPrivateKey } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { SecureContextOptions } from 'node:tls';
import { fileURLToPath } from 'node:url';
import { QuadrilleError } from '../../../errors/quadrille-error.js';
import type { GivenParameter } from './sort-parameters.js';
import type { TlsSettings } from './tls-settings.js';

type Named = Pick<GivenParameter, 'label' | 'value'>;

/** Reads the files that the settings name. `usualFolder`, in the home folder, may have `root.crt` and `root.crl`. */
export function tlsContext(settings: TlsSettings, usualFolder?: string): SecureContextOptions {
  const { mode, certificate, key, keyStore, passphrase, versions } = settings;
  const usual = (name: string): Named | undefined => {
    const value = usualFolder && mode.startsWith('verify') && join(homedir(), usualFolder, name);
    return value && existsSync(value) ? { label: name, value } : undefined;
  };
  const authority = settings.authority ?? usual('root.crt');
  const { revocationFolder: folder, revocationFile } = settings;
  const file = revocationFile ?? (folder || authority?.value === 'system' ? undefined : usual('root.crl'));
  const lists = [...(file ? [file] : []), ...(folder ? filesOf(folder) : [])];
  return {
    ca: authority && trusted(authority),
    crl: lists.length > 0 ? lists.flatMap(revocationLists) : undefined,
    pfx: keyStore && readCredential(keyStore),
    cert: certificate && readCredential(certificate),
    key: key && asPem(readCredential(key), passphrase),
    passphrase,
    minVersion: versions?.only,
    maxVersion: versions?.only,
  };
}

/** Undefined stands for the authorities that Node trusts. */
function trusted(authority: Named): string | Buffer | undefined {
  if (authority.value !== 'system') return readCredential(authority);
  const value = process.env.SSL_CERT_FILE;
  return value ? readCredential({ label: 'SSL_CERT_FILE', value }) : undefined;
}

/** As `openssl rehash` names them. */
function filesOf(folder: Named): Named[] {
  const names = reading(folder, (path) => readdirSync(path)).filter((name) => /\.r\d+$/.test(name));
  if (names.length === 0) throw unreadable(folder, 'it has no revocation list that `openssl rehash` has named');
  return names.map((name) => ({ ...folder, value: join(folder.value, name) }));
}

/** Node reads only the first list of a text. */
function revocationLists(file: Named): string[] {
  const lists = String(readCredential(file)).match(/-----BEGIN X509 CRL-----[^-]*-----END X509 CRL-----/g);
  if (!lists) throw unreadable(file, 'it holds no revocation list in PEM');
  return lists;
}

/** pgJDBC keeps its key as PKCS #8 in DER, and Node's TLS reads PEM. */
function asPem(key: Buffer, passphrase: string | undefined): string | Buffer {
  if (key.includes('-----BEGIN')) return key;
  return createPrivateKey({ key, format: 'der', type: 'pkcs8', passphrase }).export({ format: 'pem', type: 'pkcs8' });
}

/** The setting holds a path, a `file:` URL or PEM text. */
export function readCredential(file: Named): Buffer {
  return file.value.startsWith('-----BEGIN') ? Buffer.from(file.value) : reading(file, (path) => readFileSync(path));
}

function reading<Content>(file: Named, read: (path: string) => Content): Content {
  try {
    return read(file.value.startsWith('file:') ? fileURLToPath(file.value) : file.value);
  } catch (error) {
    throw unreadable(file, (error as Error).message);
  }
}

const unreadable = ({ label }: Named, reason: string): QuadrilleError =>
  new QuadrilleError('database-tls', `Cannot use what ${label} names: ${reason}.`, { hint: 'Check the path.' });
