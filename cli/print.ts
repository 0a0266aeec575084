import { type OutputOptions, writeOutput } from '../src/index.js';

let written: Promise<void> = Promise.resolve();

/** Prints results in order. `console.log` would pass over a write that fails. */
export function printText(text: string, options?: OutputOptions): void {
  written = written.then(() => writeOutput([text], options));
  // `printed` tells of the failure.
  written.catch(() => {});
}

export const print = (line = '', options?: OutputOptions): void => printText(`${line}\n`, options);

/** Waits for all that was printed, and fails if any of it was lost. */
export const printed = (): Promise<void> => written;
