import { describe } from 'vitest';
import { fuseki } from '../services/fuseki.js';
import { oxigraph } from '../services/oxigraph.js';
import { rdf4j } from '../services/rdf4j.js';
import { available } from '../services/service.js';
import { virtuoso } from '../services/virtuoso.js';
import { storeSuite } from './store-suite.js';
import { useStore } from './use-store.js';

describe.runIf(await available(oxigraph))('Oxigraph', () => storeSuite(useStore(oxigraph), { kind: 'oxigraph' }));

describe.runIf(await available(fuseki))('Fuseki', () => storeSuite(useStore(fuseki), { kind: 'fuseki' }));

describe.runIf(await available(rdf4j))('RDF4J', () => storeSuite(useStore(rdf4j), { kind: 'rdf4j' }));

describe.runIf(await available(virtuoso))('Virtuoso', () =>
  storeSuite(useStore(virtuoso), { kind: 'virtuoso', noDefaultGraph: true, oneGraphPerRequest: true }),
);

describe.runIf(await available(fuseki))('the standard protocols alone, on Fuseki', () =>
  storeSuite(useStore(fuseki, { memory: true }), {
    kind: 'generic',
    options: { kind: 'generic' },
    oneGraphPerRequest: true,
  }),
);
