import type { Place } from '../errors/quadrille-error.js';

/** Turns offsets in a mapping file into places. */
export type Locate = (offset: number) => Place;

export function locator(text: string, file: string | undefined): Locate {
  const starts = [0, ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1)];
  return (offset) => {
    let [low, high] = [0, starts.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if ((starts[middle] as number) <= offset) low = middle;
      else high = middle - 1;
    }
    const start = starts[low] as number;
    const end = (starts[low + 1] ?? text.length + 1) - 1;
    return { file, line: low + 1, column: offset - start + 1, excerpt: text.slice(start, end) };
  };
}
