import { createInterface } from 'node:readline';
import { Writable } from 'node:stream';
import { QuadrilleError } from '../src/errors/quadrille-error.js';

export async function askPassword(): Promise<string> {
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
