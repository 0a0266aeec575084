import { type MappingRows, rowsToKeep } from '../mapping-rows.js';
import { inBooks, q, selectAbout, subjectOf } from './bookkeeping.js';
import type { StoreClient } from './store-client.js';
import { type WriteState, wholeGraphs } from './store-write.js';

/** The rows of the jobs that filled these graphs. */
export async function recordedRows(client: StoreClient, graphs: readonly string[]): Promise<MappingRows[]> {
  return (await selectAbout(client, graphs, `?g ${q.rows} ?rows`)).map(({ rows }) =>
    Object.fromEntries([...new URLSearchParams(rows)].map(([name, count]) => [name, Number(count)])),
  );
}

/**
 * The operations that record a confirmed write's rows. They follow the commit, which a record of any length would make
 * longer, and they change nothing once a later write has the graph.
 */
export function recordingRows(state: WriteState): string[] {
  const marked = (subject: string): string => `${subject} ${q.marker} "${state.id}"`;
  const forgetting = (subject: string): string => {
    const old = `${subject} ${q.rows} ?old`;
    return `DELETE { ${inBooks(old)} } WHERE { ${inBooks(marked(subject), old)} }`;
  };
  const replaces = state.write.mode === 'replace';
  const recording = Object.entries(rowsToKeep(state.write, wholeGraphs(state))).flatMap(([graph, rows]) => {
    const subject = subjectOf(graph);
    // Percent-encoding leaves nothing that a SPARQL string would have to escape.
    const text = new URLSearchParams(Object.entries(rows).map(([name, count]): [string, string] => [name, `${count}`]));
    const insert = `INSERT { ${inBooks(`${subject} ${q.rows} "${text}"`)} } WHERE { ${inBooks(marked(subject))} }`;
    return replaces ? [insert] : [forgetting(subject), insert];
  });
  return replaces ? [forgetting('?g'), ...recording] : recording;
}
