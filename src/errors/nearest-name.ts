import { closest } from 'fastest-levenshtein';

/** The known name that a typo most likely meant, whatever its letter case. */
export function nearestName(name: string, known: readonly string[]): string | undefined {
  const folded = known.map((candidate) => candidate.toLowerCase());
  return known[folded.indexOf(closest(name.toLowerCase(), folded))];
}
