import type { EventEmitter } from 'node:events';
import { QuadrilleError } from '../../../errors/quadrille-error.js';
import type { Connection } from '../connection.js';

/** By the events of pg's connection. */
const requests = new Map([
  ['authenticationCleartextPassword', 'password'],
  ['authenticationMD5Password', 'md5'],
  ['authenticationSASL', 'scram-sha-256'],
]);
const successes = ['authenticationOk', 'readyForQuery'];

/**
 * Holds the server to `require_auth` and `channel_binding`. pg answers whatever it is asked, so a request that breaks a
 * rule, and all that follows it, is kept from pg.
 */
export function guardLogin(wire: EventEmitter, { login, label }: Connection, refuse: (error: Error) => void): void {
  const { methods, channelBinding } = login;
  const rule = methods?.by ?? channelBinding;
  if (!rule) return;
  const emit = wire.emit.bind(wire);
  let method = 'none';
  let isProved = false;

  const breach = (event: string, mechanisms: readonly string[] = []): string | undefined => {
    const asked = method === 'none' ? 'asks for no password' : `asks for a login by ${method}`;
    if (methods && !methods.allowed.includes(method)) return `${asked}, which ${methods.by.label} does not allow`;
    const isUnbound = method !== 'scram-sha-256' || (requests.has(event) && !mechanisms.includes('SCRAM-SHA-256-PLUS'));
    if (channelBinding && isUnbound) return `${asked}, without the channel binding that ${channelBinding.label} needs`;
    const endsEarly = method === 'scram-sha-256' && successes.includes(event) && !isProved;
    return endsEarly ? `did not prove that it knows the password, which ${rule.label} needs` : undefined;
  };

  wire.emit = (event: string, ...details) => {
    method = requests.get(event) ?? method;
    // pg checks the proof itself.
    isProved ||= event === 'authenticationSASLFinal';
    const reason = (requests.has(event) || successes.includes(event)) && breach(event, details[0]?.mechanisms);
    if (!reason) return emit(event, ...details);
    wire.emit = () => false;
    const hint = "Check that this is the right server, and the user's line in its pg_hba.conf.";
    refuse(new QuadrilleError('database-login', `Cannot connect to ${label}: the server ${reason}.`, { hint }));
    return false;
  };
}
