import { type OutputName, writeOutput } from '../src/index.js';

let written: Promise<void> = Promise.resolve();

/** Prints results in order. `console.log` would pass over a write that fails. */
export function printText(text: string, to?: OutputName): void {
  written = written.then(() => writeOutput(text, to));
  // `printed` tells of the failure.
  written.catch(() => {});
}

export const print = (line = '', to?: OutputName): void => printText(`${line}\n`, to);

/** Waits for all that was printed, and fails if any of it was lost. */
export const printed = (): Promise<void> => written;
