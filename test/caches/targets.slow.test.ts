import { describe } from 'vitest';
import { fuseki } from '../services/fuseki.js';
import { oxigraph } from '../services/oxigraph.js';
import { rdf4j } from '../services/rdf4j.js';
import { available } from '../services/service.js';
import { virtuoso } from '../services/virtuoso.js';
import { useStore } from '../stores/use-store.js';
import { testCaches } from './cache-suite.js';

describe('a cache in an embedded store', () => {
  testCaches(() => undefined);
});

for (const service of [oxigraph, fuseki, rdf4j, virtuoso]) {
  describe.runIf(await available(service))(`a cache in ${service.name}`, () => {
    const store = useStore(service, service === fuseki ? { memory: true } : undefined);
    testCaches(store);
  });
}
