import { randomUUID } from 'node:crypto';
import type { Compute } from '../../compute/compute.js';
import { summarize } from '../../compute/summarize.js';
import { QuadrilleError } from '../../errors/quadrille-error.js';
import { redactSecrets } from '../../errors/redact-secrets.js';
import type { Prefixes } from '../../rdf/vocabulary.js';
import { allQuads, distinctQuads, inGraph, relabelled } from '../../relation/quads/quad-selects.js';
import { defaultGraph } from '../../relation/quads/quads.js';
import type { Relation } from '../../relation/relation.js';
import { saveStream } from '../../sources/rdf/rdf-file.js';
import { acceptRdf, formatOfMediaType, nQuads } from '../../sources/rdf/rdf-format.js';
import type { RdfReader } from '../../sources/rdf/rdf-reader.js';
import { queryEmbedded } from '../../writeback/embedded/query-embedded.js';
import { readEmbedded } from '../../writeback/embedded/read-embedded.js';
import { graphName } from '../../writeback/sizes.js';
import { countGraphs } from '../../writeback/store/graphs.js';
import { asStored, listGraphs, openGraph } from '../../writeback/store/read-graphs.js';
import { StoreClient } from '../../writeback/store/store-client.js';
import { openWholeQuery, type Queryable } from './query-target.js';

export interface Download {
  readonly target: Queryable;
  /** A `g` term, whose triples arrive in the default graph. With no graph and no query, every graph arrives as it is. */
  readonly graph?: string;
  /** A CONSTRUCT or a DESCRIBE. */
  readonly query?: string;
  readonly prefixes?: Prefixes;
  readonly signal: AbortSignal;
}

/** A set of quads, held by the local engine that `reader` uses. */
export async function download(
  engine: Compute,
  reader: RdfReader,
  { target, graph, query, prefixes, signal }: Download,
): Promise<Relation> {
  const receive = async (
    mediaType: string | undefined,
    body: AsyncIterable<Uint8Array> | string[],
    into = defaultGraph,
  ): Promise<Relation> => {
    const path = await saveStream(body, { workDir: engine.workDir, signal });
    const name = target.kind === 'store' ? redactSecrets(target.url) : target.name;
    const file = { name, path, base: name, format: formatOfMediaType(mediaType) ?? refuseMediaType(mediaType) };
    return reader.attempt(async () =>
      engine.hold(distinctQuads(inGraph(await reader.select([file]), engine.dialect.text(into)))),
    );
  };

  if (target.kind === 'embedded') {
    if (query !== undefined) {
      const accept = `${nQuads.mediaType}, */*;q=0.1`;
      const { mediaType, body } = await queryEmbedded(engine, target.folder, query, { accept, prefixes, signal });
      return receive(mediaType, [body]);
    }
    return readEmbedded(target.folder, (view) => {
      const quads = graph === undefined ? view.quads().relation : inGraph(view.quads([graph]).relation, "''");
      return engine.hold(relabelled(quads, `'d${randomUUID().slice(0, 8)}'`));
    });
  }

  const client = new StoreClient(target, { signal });
  if (query !== undefined) {
    const { headers, body } = await openWholeQuery(client, query, `${acceptRdf}, */*;q=0.1`, prefixes);
    return receive(headers['content-type'], body);
  }
  const parts: Relation[] = [];
  for (const [name, size] of Object.entries(
    await countGraphs(client, graph === undefined ? await listGraphs(client) : [graph]),
  )) {
    if (size === 0) continue;
    const { headers, body } = await openGraph(client, name, acceptRdf);
    const quads = await receive(headers['content-type'], body, graph === undefined ? name : defaultGraph);
    const received = (await summarize(engine, quads)).quads;
    if (received < size) {
      throw new QuadrilleError(
        'short-download',
        `The store counts ${size} triples in ${graphName(name)}, but sent ${received}.`,
        {
          hint: "If it was being written, try again. Otherwise raise the store's limit on results, such as Virtuoso's ResultSetMaxRows.",
        },
      );
    }
    parts.push(asStored(client, quads));
  }
  return allQuads(parts);
}

function refuseMediaType(mediaType = 'no media type'): never {
  throw new QuadrilleError('not-rdf', `The store answered with ${mediaType}, which is not RDF.`, {
    hint: 'A query to download must be a CONSTRUCT or a DESCRIBE.',
  });
}
