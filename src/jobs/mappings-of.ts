import { QuadrilleError } from '../errors/quadrille-error.js';
import type { MappingDocument } from '../mapping/mapping.js';
import { parseMappings } from '../mapping/parse-mappings.js';
import type { VirtualGraph } from './virtual-graph.js';

export async function mappingsOf({ mapping, base, properties, prefixes }: VirtualGraph): Promise<MappingDocument> {
  if (!mapping) throw new QuadrilleError('usage', 'No mapping was given.', { kind: 'usage' });
  const { text, file, format } = mapping;
  return parseMappings(text, { file, format, prefixes, base: base ?? properties.base });
}
