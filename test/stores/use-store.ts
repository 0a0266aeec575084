import { afterAll, afterEach, beforeAll, beforeEach } from 'vitest';
import type { RunningStore } from '../services/store.js';
import { expectSameGraph } from '../support/graphs.js';
import { faultProxy } from './fault-proxy.js';
import { contents, importPeople, newGraph } from './people.js';

/** Runs a store for the enclosing `describe`. Gives a function to it. */
export function useStore(service, options?) {
  let store: RunningStore;
  beforeAll(async () => {
    store = await service.start(options);
  });
  afterAll(() => store?.stop());
  return () => store;
}

/** A new fault proxy before the store for each test. */
export function useProxy(store: () => RunningStore) {
  let proxy: Awaited<ReturnType<typeof faultProxy>>;
  beforeEach(async () => {
    proxy = await faultProxy(store());
  });
  afterEach(() => proxy.close());
  return () => proxy;
}

/** A new graph with a few triples, the options that replace it, and a check that it still has just those. */
export async function filledGraph(store) {
  const namedGraph = newGraph();
  const old = await importPeople(store, {}, { namedGraph });
  const isOld = async () => expectSameGraph(await contents(store, namedGraph), old);
  return { options: { namedGraph, removeAll: true }, old, isOld };
}
