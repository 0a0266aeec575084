import { describeError, type ListOptions } from '../src/index.js';

/** A list shows the entries that can be read. It names the others on standard error, and then fails. */
export const listing: ListOptions = {
  onDamaged(error) {
    console.error(describeError(error));
    process.exitCode = 1;
  },
};
