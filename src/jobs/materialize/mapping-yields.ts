import type { Mapping } from '../../mapping/mapping.js';
import { uniqueNames } from '../../mapping/unique-names.js';
import { sourceIdentity } from '../../plan/source-identity.js';
import { termText } from '../../rdf/term.js';
import type { MappingYield } from '../../writeback/write.js';
import { digest } from '../digest.js';
import type { RunResult } from '../job.js';

/** What the parsers call a mapping that has no name. */
const byPosition = /^mapping\d+(?:-\d+)?$/;

/** `runs` are those of `mappings`, in their order. */
export function mappingYields(mappings: readonly Mapping[], runs: readonly RunResult[]): MappingYield[] {
  const unique = uniqueNames('-');
  return mappings.map((mapping, at) => ({
    id: unique(byPosition.test(mapping.name) ? fingerprint(mapping) : mapping.name),
    name: mapping.name,
    rows: usableRows(runs[at] as RunResult),
  }));
}

/** An export whose every record is malformed, or has lost its key, is as broken as an empty one. */
const usableRows = ({ rows, triples, rejected = 0, noSubject = 0 }: RunResult): number =>
  triples === 0 && rejected + noSubject === rows ? 0 : rows;

/** A position passes to another mapping when one is added or removed, and a source with its vocabulary does not. */
function fingerprint({ from, rules }: Mapping): string {
  const terms = rules.flatMap(({ predicate, object }) => [predicate, object]);
  const constants = terms.flatMap((term) => (term.kind === 'constant' ? [termText(term.term)] : []));
  return digest([sourceIdentity(from), [...new Set(constants)].sort()]);
}
