import { createInterface } from 'node:readline';
import { Writable } from 'node:stream';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { type ConnectionOptions, QuadrilleError, storeKinds } from '../src/index.js';
import { wholeNumber } from './job-flags.js';

export interface ConnectionFlags extends Omit<ConnectionOptions, 'password' | 'batchBytes' | 'timeoutSeconds'> {
  readonly passwd?: string;
  readonly askPassword?: boolean;
  readonly batchSize?: number;
  readonly timeout?: number;
  readonly krb5?: boolean;
  readonly krb5DisableRdns?: boolean;
}

export function bytes(text: string): number {
  const [, amount, unit = ''] = /^(\d{1,6}) ?([km])b?$/i.exec(text) ?? [];
  if (Number(amount) > 0) return Number(amount) * (/k/i.test(unit) ? 1e3 : 1e6);
  throw new InvalidArgumentError('Give a size such as 500KB or 16MB.');
}

export function addLoginFlags(command: Command): Command {
  return command
    .option('-u, --username <user>', "the store's user")
    .option('-p, --passwd <password>', 'the password (other users of this machine can see it: prefer -P)')
    .option('-P, --ask-password', 'ask for the password, or read it from standard input')
    .option('--token <token>', 'a bearer token');
}

export function addRequestFlags(command: Command): Command {
  return command
    .option('--ca-file <file>', 'a PEM file of the certificate authorities to trust')
    .option('--batch-size <size>', 'the most RDF in one request, such as 8MB', bytes)
    .option('--timeout <seconds>', 'how long the store may stay silent (default: 3600)', wholeNumber(1))
    .option('--retries <count>', 'how often a transient fault is retried (default: 6)', wholeNumber(0));
}

/** All but `--server`. */
export function addStoreFlags(command: Command): Command {
  return addRequestFlags(addLoginFlags(command))
    .addOption(new Option('--kind <kind>', 'the kind of store (default: the server is asked)').choices(storeKinds))
    .option('--run-as <user>', 'the Stardog user to act as')
    .option('--query-endpoint <url>', "where the store takes queries, if not at its kind's usual place")
    .option('--update-endpoint <url>', 'the same for updates')
    .option('--graph-store-endpoint <url>', 'the same for the Graph Store Protocol');
}

export function addConnectionFlags(command: Command): Command {
  return addStoreFlags(command.option('--server <url>', 'a Stardog server, of which DB is a database'))
    .addOption(new Option('--krb5').hideHelp())
    .addOption(new Option('--krb5-disable-rdns').hideHelp());
}

export async function readConnectionFlags(flags: ConnectionFlags): Promise<ConnectionOptions> {
  if (flags.krb5 || flags.krb5DisableRdns) {
    const flag = flags.krb5 ? '--krb5' : '--krb5-disable-rdns';
    throw new QuadrilleError('unsupported-flag', `${flag} is not supported: Quadrille has no Kerberos login.`, {
      kind: 'usage',
      hint: 'Use --token, or -u with -P.',
    });
  }
  return {
    server: flags.server,
    kind: flags.kind,
    username: flags.username,
    password: flags.askPassword ? await askPassword() : flags.passwd,
    token: flags.token,
    runAs: flags.runAs,
    caFile: flags.caFile,
    queryEndpoint: flags.queryEndpoint,
    updateEndpoint: flags.updateEndpoint,
    graphStoreEndpoint: flags.graphStoreEndpoint,
    batchBytes: flags.batchSize,
    timeoutSeconds: flags.timeout,
    retries: flags.retries,
  };
}

async function askPassword(): Promise<string> {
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
