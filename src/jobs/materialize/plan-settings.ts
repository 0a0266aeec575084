import { randomBytes } from 'node:crypto';
import { resolve } from 'node:path';
import { redactSecrets } from '../../errors/redact-secrets.js';
import type { PlanSettings } from '../../plan/plan-mappings.js';
import { currentDateTime } from '../../rdf/term.js';
import { digest } from '../digest.js';
import type { VirtualGraph } from './virtual-graph.js';

export function planSettings(
  graph: VirtualGraph,
  target: string,
  { skolemize }: { readonly skolemize?: boolean },
): Omit<PlanSettings, 'namespace'> {
  const base = graph.base ?? graph.properties.base;
  const source = [redactSecrets(graph.properties['jdbc.url'] ?? ''), graph.inputs.map((input) => resolve(input))];
  const graphSeed = digest([graph.mapping?.text, source]);
  const origin = base !== undefined && /^https?:\/\/[^/?#]+/i.exec(base)?.[0];
  return {
    graph: target,
    base,
    // RDF 1.1 Concepts, section 3.5. The seed keeps the nodes of different virtual graphs apart.
    skolemPrefix: skolemize
      ? `${origin ? `${origin}/.well-known/genid/` : 'urn:quadrille:genid:'}${graphSeed.slice(0, 12)}-`
      : undefined,
    percentEncode: graph.properties['percent.encode']?.toLowerCase() !== 'false',
    now: currentDateTime(),
    jobSeed: randomBytes(16).toString('hex'),
    graphSeed,
  };
}
