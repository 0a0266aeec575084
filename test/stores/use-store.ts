import { afterAll, beforeAll } from 'vitest';
import type { RunningStore } from '../services/store.js';

/** Runs a store for the enclosing `describe`. Gives a function to it. */
export function useStore(service, options?) {
  let store: RunningStore;
  beforeAll(async () => {
    store = await service.start(options);
  });
  afterAll(() => store?.stop());
  return () => store;
}
