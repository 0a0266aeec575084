import { createInterface } from 'node:readline';
import { Writable } from 'node:stream';
import { type ConnectionOptions, type Prefixes, QuadrilleError, readPrefixes } from '../src/index.js';
import { usage } from './usage.js';

/** The flags that are no option of the library, or not under that name or type. */
export interface OwnFlags {
  readonly json?: boolean;
  readonly verbose?: boolean;
  readonly dryRun?: boolean;
  readonly prefixes?: string;
  readonly passwd?: string;
  readonly askPassword?: boolean;
  readonly batchSize?: number;
  readonly timeout?: number;
  readonly krb5?: boolean;
  readonly krb5DisableRdns?: boolean;
}

/** The flags of a command that calls a function with these options. */
export type Flags<Options = unknown> = Omit<Options, 'prefixes'> & OwnFlags;

type Converted = Pick<ConnectionOptions, 'password' | 'batchBytes' | 'timeoutSeconds'> & {
  readonly prefixes?: Prefixes;
};

/** Turns flags into the library's options. It may ask for a password. */
export async function readFlags<Given extends OwnFlags>(
  flags: Given,
): Promise<Omit<Given, keyof OwnFlags> & Converted> {
  const { json, verbose, dryRun, prefixes, passwd, askPassword, batchSize, timeout, krb5, krb5DisableRdns, ...same } =
    flags;
  if (krb5 || krb5DisableRdns) {
    const flag = krb5 ? '--krb5' : '--krb5-disable-rdns';
    throw new QuadrilleError('unsupported-flag', `${flag} is not supported: Quadrille has no Kerberos login.`, {
      kind: 'usage',
      hint: 'Use --token, or -u with -P.',
    });
  }
  if (askPassword && passwd !== undefined)
    throw usage('--passwd cannot be used with --ask-password.', 'Leave one of them out.');
  return {
    ...same,
    prefixes: prefixes === undefined ? undefined : await readPrefixes(prefixes),
    password: askPassword ? await readPassword() : passwd,
    batchBytes: batchSize,
    timeoutSeconds: timeout,
  };
}

async function readPassword(): Promise<string> {
  const terminal = Boolean(process.stdin.isTTY);
  const noEcho = new Writable({ write: (_chunk, _encoding, done) => done() });
  const lines = createInterface({ input: process.stdin, output: noEcho, terminal });
  if (terminal) process.stderr.write('Password: ');
  try {
    for await (const line of lines) return line;
  } finally {
    lines.close();
    if (terminal) process.stderr.write('\n');
  }
  throw new QuadrilleError('no-password', 'No password was given.', { kind: 'usage' });
}
