import { targets } from '../catalog/targets.js';
import { embeddedTarget, localStore } from '../writeback/resolve-target.js';
import { resolveStore } from '../writeback/store/resolve-store.js';
import type { EmbeddedTarget } from '../writeback/target.js';
import type { Operation } from './read-operation.js';
import { refusal } from './refusal.js';
import { type Gate, Upstream } from './upstream.js';

export type Served =
  | { readonly name: string; readonly embedded: EmbeddedTarget; readonly upstream?: undefined }
  | { readonly name: string; readonly embedded?: undefined; readonly upstream: Upstream };

/** How long a change to the catalog, or to a store's login, can go unseen. */
const freshMs = 1000;

/** Keeps a result for a moment, so that a busy endpoint does not ask on each request. A failure is not kept. */
function briefly<Value>(kept: Map<string, Promise<Value>>, key: string, ask: () => Promise<Value>): Promise<Value> {
  const known = kept.get(key);
  if (known) return known;
  const asked = ask();
  const forget = (): boolean => kept.delete(key);
  kept.set(key, asked);
  asked.then(() => setTimeout(forget, freshMs).unref(), forget);
  return asked;
}

/** The registered targets, without their stored logins. A name in a URL is never taken for a file or an address. */
export class ServedTargets {
  private readonly found = new Map<string, Promise<Served>>();
  private readonly gates = new Map<string, Promise<Gate>>();
  private readonly upstreams = new Map<string, { readonly record: string; readonly upstream: Upstream }>();

  constructor(private readonly home: string) {}

  find(name: string): Promise<Served> {
    return briefly(this.found, name, () => this.open(name));
  }

  async gate({ name, upstream }: Served, kind: Operation['kind']): Promise<Gate> {
    return upstream ? briefly(this.gates, `${kind} ${name}`, () => upstream.gate(kind)) : 'open';
  }

  async close(): Promise<void> {
    await Promise.all([...this.upstreams.values()].map(({ upstream }) => upstream.close()));
  }

  private async open(name: string): Promise<Served> {
    const { home } = this;
    const registered = name === localStore ? { name } : await targets.find(name, { home });
    if (!registered) throw refusal('no-such-endpoint', 'No target has this name.', 'See: quadrille target list');
    if (registered.sharded) {
      throw refusal(
        'no-such-endpoint',
        'A sharded target has no endpoint.',
        "Give its shards' endpoints to a federation engine.",
      );
    }
    const { url, username, password, token, runAs, ...address } = registered;
    if (url === undefined) return { name, embedded: embeddedTarget(name, { home }) };
    const record = JSON.stringify([url, address]);
    const old = this.upstreams.get(name);
    if (old?.record === record) return { name, upstream: old.upstream };
    const upstream = new Upstream({ ...(await resolveStore({ ...address, url }, {})), login: undefined });
    this.upstreams.set(name, { record, upstream });
    void old?.upstream.close();
    return { name, upstream };
  }
}
