import { digest } from '../../files/digest.js';
import type { Mapping } from '../../mapping/mapping.js';
import { uniqueNames } from '../../mapping/unique-names.js';
import type { RunResult } from '../../options/job-event.js';
import { sourceIdentity } from '../../plan/source-identity.js';
import { termText } from '../../rdf/term.js';
import type { MappingYield } from '../../writeback/write.js';

/** What the parsers call a mapping that has no name. */
const byPosition = /^mapping\d+(?:-\d+)?$/;

/** `runs` are those of `mappings`, in their order. */
export function mappingYields(mappings: readonly Mapping[], runs: readonly RunResult[]): MappingYield[] {
  const unique = uniqueNames('-');
  return mappings.map((mapping, at) => ({
    id: unique(byPosition.test(mapping.name) ? fingerprint(mapping) : mapping.name),
    name: mapping.name,
    rows: rowsGiven(runs[at] as RunResult),
  }));
}

/**
 * An export whose every record is malformed, has lost its key or fails the FILTER is as broken as an empty one. Triples
 * alone cannot tell, since those that an earlier mapping also gave count as none.
 */
function rowsGiven({ rows, triples, rejected = 0, filtered = 0, noSubject = 0 }: RunResult): number {
  const whole = rows - rejected - filtered - noSubject;
  // A row with a bad value can still give its other triples.
  return whole === 0 && triples > 0 ? rows : whole;
}

/** A position passes to another mapping when one is added or removed, and a source with its vocabulary does not. */
function fingerprint({ from, rules }: Mapping): string {
  const terms = rules.flatMap(({ predicate, object }) => [predicate, object]);
  const constants = terms.flatMap((term) => (term.kind === 'constant' ? [termText(term.term)] : []));
  return digest([sourceIdentity(from), [...new Set(constants)].sort()]);
}
