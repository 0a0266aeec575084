import { targets } from '../catalog/targets.js';
import { registryOf } from '../writeback/kinds.js';
import { localStore } from '../writeback/resolve-target.js';
import type { LiveTarget } from '../writeback/target.js';
import type { Operation } from './read-operation.js';
import { refusal } from './refusal.js';
import { type Gate, Upstream } from './upstream.js';

/** A target is answered in this process, or its requests are forwarded. */
export type Served =
  | { readonly name: string; readonly embedded: LiveTarget; readonly upstream?: undefined }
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
    const { username, password, token, runAs, ...entry } = registered;
    const record = JSON.stringify(entry);
    const old = this.upstreams.get(name);
    if (old?.record === record) return { name, upstream: old.upstream };
    const registry = await registryOf(entry);
    if (!registry.upstream) return { name, embedded: await registry.open(entry, { home }) };
    const upstream = new Upstream({ ...(await registry.upstream(entry)), login: undefined });
    this.upstreams.set(name, { record, upstream });
    void old?.upstream.close();
    return { name, upstream };
  }
}
