import http from 'node:http';
import https from 'node:https';
import type { Socket } from 'node:net';

export interface Agents {
  readonly httpAgent: http.Agent;
  readonly httpsAgent: https.Agent;
}

/** An idle connection holds one of Oxigraph's few threads. This is also below any store's own idle limit. */
const idleMs = 2000;

const shared = new Map<string | undefined, Agents>();

/** Connections that the caller destroys. */
export const ownAgents = (ca: string | undefined): Agents => ({
  httpAgent: new http.Agent({ keepAlive: true }),
  httpsAgent: new https.Agent({ keepAlive: true, ca }),
});

/** One pool for the process and each trusted CA, so the count of sockets follows the requests that run. */
export function sharedAgents(ca: string | undefined): Agents {
  const known = shared.get(ca);
  if (known) return known;
  const agents = ownAgents(ca);
  // An agent's own `timeout` would also cut a slow connect short.
  for (const agent of [agents.httpAgent, agents.httpsAgent]) {
    agent.on('free', (socket: Socket) => socket.setTimeout(idleMs));
  }
  shared.set(ca, agents);
  return agents;
}
