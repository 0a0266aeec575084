import { describe, expect, it } from 'vitest';
import { listJobs } from '../../src/index.js';
import { cachedGraph } from '../caches/cached-graph.js';
import { fuseki } from '../services/fuseki.js';
import { oxigraph } from '../services/oxigraph.js';
import { rdf4j } from '../services/rdf4j.js';
import { available } from '../services/service.js';
import { pystardog } from '../services/sparql-clients.js';
import { virtuoso } from '../services/virtuoso.js';
import { useStore } from '../stores/use-store.js';
import { serve, token } from './serve.js';

/** Makes each call `[method, text, keywords]`, and prints the values of each row, or the status of the error. */
const program = `
import json, sys, stardog
url, username, password, token, calls = sys.argv[1:]
connection = stardog.Connection('kg', endpoint=url, username=username, password=password)
connection.client.session.headers['Quadrille-Token'] = token
def call(method, text, keywords={}):
    try:
        answer = getattr(connection, method)(text, **keywords)
    except stardog.exceptions.StardogException as error:
        return {'status': error.http_code, 'message': str(error)}
    if method == 'select':
        return [' '.join(row[name]['value'] for name in answer['head']['vars'] if name in row) for row in answer['results']['bindings']]
    return answer.decode() if method == 'graph' else answer
print(json.dumps([call(*each) for each in json.loads(calls)]))
`;

const hasClient = await available(pystardog);
const fill = [
  ['update', 'DELETE { GRAPH <urn:g> { ?s ?p ?o } } WHERE { GRAPH <urn:g> { ?s ?p ?o } }'],
  ['update', 'INSERT { GRAPH <urn:g> { <urn:a> <urn:p> "1", "2" . <urn:b> <urn:p> "3" } } WHERE {}'],
];
const objects = (graph = 'urn:g') => `SELECT ?o { GRAPH <${graph}> { ?s ?p ?o } } ORDER BY ?o`;
const refused = (name: string) => ({ status: 400, message: expect.stringContaining(`${name} cannot be applied`) });

function testParameters(store: () => unknown) {
  async function connect() {
    const cached = await cachedGraph(store());
    const { url } = await serve(cached.options);
    const { username = 'anyone', password = token } = store()?.connection ?? {};
    const { python } = await pystardog.start();
    /** Each step is a call and what it must give. */
    const check = async (...steps) => {
      const calls = [...fill, ...steps.map(([call]) => call)];
      const answers = JSON.parse(await python(program, url, username, password, token, JSON.stringify(calls)));
      expect(answers).toEqual([null, null, ...steps.map(([, answer = null]) => answer)]);
    };
    return { cached, check };
  }

  it('binds variables in updates, as terms', async () => {
    const awkward = '" } } ; DROP ALL # \\u0022 \\ é\n$&';
    const bindings = { s: '<urn:b>', o: JSON.stringify(awkward) };
    await (await connect()).check(
      [['update', 'DELETE WHERE { GRAPH <urn:g> { ?s ?p ?o } }', { bindings: { s: '<urn:a>' } }]],
      [['select', objects()], ['3']],
      [['update', 'INSERT { GRAPH <urn:g> { ?s ?p ?o } } WHERE { GRAPH <urn:g> { ?s ?p ?old } }', { bindings }]],
      [
        ['select', objects()],
        [awkward, '3'],
      ],
    );
  });

  it('binds variables in queries, and slices them', async () => {
    const bindings = { s: '<urn:a>' };
    const pattern = '{ GRAPH <urn:g> { ?s ?p ?o } }';
    await (await connect()).check(
      [
        ['select', `SELECT ?s ?o ${pattern} ORDER BY ?o`, { bindings, reasoning: false }],
        ['urn:a 1', 'urn:a 2'],
      ],
      [['select', `SELECT ?s (COUNT(*) AS ?n) ${pattern} GROUP BY ?s`, { bindings }], ['urn:a 2']],
      [['ask', `ASK ${pattern}`, { bindings: { ...bindings, o: '"2"' } }], true],
      [['ask', `ASK ${pattern}`, { bindings: { ...bindings, o: '"3"' } }], false],
      [['graph', `CONSTRUCT { ?s ?p ?o } ${pattern}`, { bindings }], expect.stringMatching(/^(?!.*"3").*"2"/s)],
      [['select', objects(), { limit: 1, offset: 1 }], ['2']],
      [
        ['select', `${objects()} LIMIT 1 # the end`, { limit: 2 }],
        ['1', '2'],
      ],
      [['select', 'SELECT ?x { BIND (<b> AS ?x) }', { base_uri: 'http://e.example/a' }], ['http://e.example/b']],
    );
  });

  it('writes to the graphs that are given', async () => {
    const [using_graph_uri, remove_graph_uri, insert_graph_uri] = [['urn:g'], 'urn:g', 'urn:h'];
    const move = 'DELETE { ?s ?p "1" } INSERT { ?s ?p "moved" } WHERE { ?s ?p "1" }';
    await (await connect()).check(
      [['update', 'INSERT DATA { <urn:c> <urn:p> "4" GRAPH <urn:g> { <urn:c> <urn:p> "5" } }', { insert_graph_uri }]],
      [['update', move, { using_graph_uri, remove_graph_uri, insert_graph_uri }]],
      [['update', 'DELETE DATA { <urn:a> <urn:p> "2" }', { remove_graph_uri }]],
      [['update', 'DELETE WHERE { <urn:b> ?p ?o }', { using_graph_uri, remove_graph_uri }]],
      [['select', objects()], ['5']],
      [
        ['select', objects('urn:h')],
        ['4', 'moved'],
      ],
    );
  });

  it('refuses what it cannot apply, and changes nothing', async () => {
    const { cached, check } = await connect();
    const empty = 'DELETE WHERE { GRAPH <urn:g> { ?s ?p ?o } }';
    const copy = 'COPY <virtual://People> TO <urn:g>';
    await check(
      [['update', empty, { limit: 1 }], refused('limit')],
      [['update', empty, { offset: 1 }], refused('offset')],
      [['update', empty, { reasoning: true }], refused('reasoning')],
      [['select', objects(), { schema: 'owl' }], refused('schema')],
      [['update', empty, { bindings: { s: '<urn:a> ?p ?o } } #' } }], expect.objectContaining({ status: 400 })],
      [['update', copy, { insert_graph_uri: 'urn:h' }], refused('insert-graph-uri')],
      [['update', copy, { using_graph_uri: ['urn:h'] }], refused('using-graph-uri')],
      [['update', copy, { bindings: { s: '<urn:a>' } }], refused('$s')],
      [['update', copy, { timeout: 5000 }], refused('timeout')],
      [
        ['select', objects()],
        ['1', '2', '3'],
      ],
    );
    expect(await listJobs(cached.options)).toEqual([]);
  });

  it("resolves a job's graph against the base", async () => {
    await (await connect()).check(
      [['update', 'COPY <virtual://People> TO <people>', { base_uri: 'http://e.example/', reasoning: false }]],
      [
        ['select', objects('http://e.example/people'), { limit: 2 }],
        ['n0', 'n1'],
      ],
    );
  });
}

describe.runIf(hasClient)('pystardog on an embedded store', () => testParameters(() => undefined));
for (const [service, options] of [[oxigraph], [fuseki, { auth: 'basic', memory: true }], [rdf4j], [virtuoso]]) {
  describe.runIf(hasClient && (await available(service)))(`pystardog on ${service.name}`, () =>
    testParameters(useStore(service, options)),
  );
}
