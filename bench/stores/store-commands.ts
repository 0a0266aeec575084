import { type RunningStore, selectFrom } from '../../test/services/store.js';

export async function countTriples(store: RunningStore, graph: string): Promise<number> {
  const [row] = await selectFrom(store, `SELECT (COUNT(*) AS ?n) { GRAPH <${graph}> { ?s ?p ?o } }`);
  return Number(row?.n);
}

/** The command that streams a finished N-Triples file into a graph. */
export function curlPost(
  { graphStore, connection: { username, password } }: RunningStore,
  file: string,
  graph: string,
): string[] {
  const login = username ? ['--digest', '--user', `${username}:${password}`] : [];
  const url = `${graphStore}${username ? '-auth' : ''}?graph=${encodeURIComponent(graph)}`;
  const upload = ['-H', 'Content-Type: application/n-triples', '-X', 'POST', '-T', file];
  return ['curl', '-sS', '--fail-with-body', ...login, ...upload, url];
}
