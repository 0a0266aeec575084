import type { StoreWrite } from '../store-write.js';

/** One way to get quads into a store. Each step can be repeated, after a failure or a kill at any point. */
export interface Way {
  /** Sends all that can be sent with no change to the target, and checks that it arrived. */
  stage(write: StoreWrite): Promise<void>;
  /** Changes the target, and marks the write as done. */
  swap(write: StoreWrite): Promise<void>;
}
