import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { gunzipSync } from 'node:zlib';
import { Parser } from 'n3';
import { defaultGraph, namedNode, Store } from 'oxigraph';

const defaultIri = 'tag:stardog:api:context:default';
const logins = [`Basic ${btoa('admin:admin')}`, 'Bearer jwt'];

const refusal = (status: number, code: string, message: string) => Object.assign(new Error(message), { status, code });
const graphNamed = (iri: string | null) => (!iri || iri === defaultIri ? defaultGraph() : namedNode(iri));
const withDefault = (sparql: string) => sparql.replaceAll(`GRAPH <${defaultIri}> {`, '{');

/** Blank node labels are kept, as under `preserve.bnode.ids`. */
function add(store: Store, text: string, graph: string | null) {
  for (const { subject, predicate, object, graph: own } of new Parser({ blankNodePrefix: '' }).parse(text)) {
    store.add({ termType: 'Quad', subject, predicate, object, graph: own.value ? own : graphNamed(graph) });
  }
}

/**
 * Stardog's HTTP API for one database, `kg`, written from its description: logins, transactions with snapshot
 * isolation, SPARQL, the Graph Store Protocol and namespaces. The data is in an Oxigraph store in memory.
 */
export const stardogStandIn = {
  /** `serializable` has an open transaction lock out every other write. */
  async start({ serializable = false } = {}) {
    const database = new Store();
    const transactions = new Map<string, { before: Store; working: Store }>();
    const runAs: string[] = [];
    const transaction = (id: string) => {
      if (!transactions.has(id)) throw refusal(404, '0D0TU2', `No such id: ${id}`);
      return transactions.get(id);
    };

    function answer(method: string, url: URL, body: string): string {
      const [, db, ...path] = url.pathname.split('/');
      if (db !== 'kg') throw refusal(404, '0D0DU2', `Database '${db}' does not exist.`);
      if (path[0] === 'transaction' && method === 'POST') return control(path[1], path[2]);
      const store = path.length === 2 ? transaction(path.shift()).working : database;
      const sparql = () => withDefault(new URLSearchParams(body).get('query') ?? url.searchParams.get('query'));
      const graph = url.searchParams.get('graph-uri') ?? url.searchParams.get('graph');
      switch (`${method} ${path[0] ?? ''}${store === database ? '' : ' within'}`) {
        case 'POST query':
        case 'POST query within':
          return store.query(sparql(), { results_format: 'json' });
        case 'POST update':
        case 'POST update within':
          return store.update(sparql()) ?? '';
        case 'POST add within':
        case 'POST ':
          return add(store, body, graph) ?? '';
        case 'POST clear within':
          // With no graph, Stardog clears the whole database.
          for (const quad of store.match(null, null, null, graph && graphNamed(graph))) store.delete(quad);
          return '';
        case 'GET ':
          return store.dump({ format: 'nt', from_graph_name: graphNamed(graph) });
        case 'GET namespaces':
          return JSON.stringify({ namespaces: [{ prefix: 'wgs', name: 'http://www.w3.org/2003/01/geo/wgs84_pos#' }] });
        default:
          throw refusal(404, '000012', 'Not Found');
      }
    }

    function control(action: string, id: string): string {
      if (action === 'begin') {
        const opened = randomUUID();
        transactions.set(opened, { before: new Store(database.match()), working: new Store(database.match()) });
        return opened;
      }
      const { before, working } = transaction(id);
      transactions.delete(id);
      if (action !== 'commit') return '';
      for (const quad of before.match()) if (!working.has(quad)) database.delete(quad);
      for (const quad of working.match()) if (!before.has(quad)) database.add(quad);
      return '{}';
    }

    const server = createServer(async (request, response) => {
      const { headers, method } = request;
      const url = new URL(request.url, 'http://stand-in');
      try {
        const bytes = await buffer(request);
        // The tests' own reads come in by a path that Stardog does not have.
        if (url.pathname.startsWith('/open/')) url.pathname = url.pathname.slice('/open'.length);
        else if (!logins.includes(headers.authorization)) throw refusal(401, '000401', 'Unauthorized');
        // Its description lists compression for a transaction's requests, and not for a Graph Store POST.
        if (headers['content-encoding'] && !url.pathname.endsWith('/add')) throw refusal(400, 'QE0PE2', 'Not RDF');
        while (serializable && url.pathname === '/kg/update' && transactions.size > 0) await sleep(10);
        if (headers['sd-run-as']) runAs.push(headers['sd-run-as'] as string);
        response.end(answer(method, url, String(headers['content-encoding'] === 'gzip' ? gunzipSync(bytes) : bytes)));
      } catch ({ status = 400, code = 'QE0PE2', message }) {
        response
          .writeHead(status, { 'WWW-Authenticate': 'Basic realm="Stardog"' })
          .end(JSON.stringify({ code, message }));
      }
    }).listen(0, '127.0.0.1');
    await once(server, 'listening');
    const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    return {
      origin,
      url: `${origin}/kg`,
      connection: { username: 'admin', password: 'admin' },
      query: `${origin}/open/kg/query`,
      update: `${origin}/open/kg/update`,
      graphStore: `${origin}/open/kg`,
      transactions,
      runAs,
      async stop() {
        server.closeAllConnections();
        server.close();
      },
    };
  },
};
