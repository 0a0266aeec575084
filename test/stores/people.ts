import { importVirtualGraph } from '../../src/index.js';
import { selectFrom } from '../services/store.js';
import { scratch } from '../support/scratch.js';

export const ex = 'http://example.com/';

export interface People {
  readonly rows?: number;
  /** Goes into a predicate and the values, so one version's triples can be told from another's. */
  readonly version?: string;
  /** Gives each person an address that is a blank node, shared with a person far away in the file. */
  readonly blank?: boolean;
  /** Spreads the rows over these graphs, named by the data. */
  readonly graphs?: readonly string[];
}

/** The files of an import, and the N-Quads that it should give when `-g` is `graph`. */
export function people({ rows = 3, version = 'v1', blank = false, graphs }: People = {}, graph?: string) {
  const ids = Array.from({ length: rows }, (_, id) => id);
  const home = (id: number) => id % Math.ceil(rows / 2);
  const graphOf = (id: number) => graphs?.[id % graphs.length] ?? graph ?? '';
  const template = `?person a :Person ; :${version} ?name ${blank ? '; :livesAt ?address . ?address :number ?home' : ''} .`;
  const text = `PREFIX : <${ex}>
      MAPPING :people FROM CSV TO { ${graphs ? `GRAPH ?g { ${template} }` : template} } WHERE {
        BIND(template("${ex}person/{id}") AS ?person) BIND(BNODE(?home) AS ?address) ${graphs ? 'BIND(IRI(?graph) AS ?g)' : ''}
      }`;
  const path = scratch({
    'people.sms': text,
    'people.csv': `id,name,home,graph\n${ids.map((id) => `${id},${version} ${id},${home(id)},${graphOf(id)}\n`).join('')}`,
  });
  const quads = ids.flatMap((id) =>
    [
      `<${ex}person/${id}> <http://www.w3.org/1999/02/22-rdf-syntax-ns#type> <${ex}Person>`,
      `<${ex}person/${id}> <${ex}${version}> "${version} ${id}"`,
      ...(blank
        ? [
            `<${ex}person/${id}> <${ex}livesAt> _:${version}h${home(id)}`,
            `_:${version}h${home(id)} <${ex}number> "${home(id)}"`,
          ]
        : []),
    ].map((triple) => `${triple} ${graphOf(id) && `<${graphOf(id)}> `}.\n`),
  );
  return {
    source: { name: 'people', mapping: { text }, inputs: [path('people.csv')] },
    files: [path('people.sms'), path('people.csv')],
    quads: [...new Set(quads)].join(''),
  };
}

/** Imports people into a running store, and gives the N-Quads that it should then hold. */
export async function importPeople(store, spec: People = {}, options = {}) {
  const { source, quads } = people(spec, options.namedGraph);
  await importVirtualGraph(store.url, source, { ...store.connection, ...options });
  return quads;
}

let graphCount = 0;
export const newGraph = () => `${ex}graph/${process.pid}-${++graphCount}`;

/** These graphs as N-Quads, read by a query and so with no help from the code under test. */
export async function contents(store, ...graphs: string[]) {
  const lines: string[] = [];
  const query = `SELECT * { ${graphs.map((graph) => `{ GRAPH <${graph}> { ?s ?p ?o } BIND(<${graph}> AS ?g) }`).join(' UNION ')} }`;
  const reply = await fetch(store.query, {
    method: 'POST',
    headers: { Accept: 'application/sparql-results+json', ...store.headers },
    body: new URLSearchParams({ query }),
  });
  const text = ({ type, value, datatype, 'xml:lang': language }) => {
    if (type === 'uri') return `<${value}>`;
    if (type === 'bnode') return `_:b${value.replace(/\W/g, '')}`;
    return `${JSON.stringify(value)}${language ? `@${language}` : datatype ? `^^<${datatype}>` : ''}`;
  };
  for (const { s, p, o, g } of (await reply.json()).results.bindings)
    lines.push(`${[s, p, o, g].map(text).join(' ')} .\n`);
  return lines.join('');
}

/** The staging graphs in a store, and the writes that its bookkeeping graph still lists. */
export async function leftovers(store) {
  const rows = await selectFrom(
    store,
    `SELECT DISTINCT ?left {
      { GRAPH ?left { ?s ?p ?o } FILTER(STRSTARTS(STR(?left), "urn:quadrille:staging")) }
      UNION { GRAPH <urn:quadrille:bookkeeping> { ?left ?p ?o } FILTER(STRSTARTS(STR(?left), "urn:quadrille:write")) }
    }`,
  );
  return rows.map(({ left }) => left);
}
