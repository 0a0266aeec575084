import type { IncomingMessage, ServerResponse } from 'node:http';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { openLocalEngine } from '../compute/local-engine.js';
import { queryEmbedded } from '../writeback/embedded/query-embedded.js';
import { updateEmbedded } from '../writeback/embedded/update-embedded.js';
import type { EmbeddedTarget } from '../writeback/target.js';
import type { ProxyContext } from './proxy-context.js';
import type { Operation } from './read-operation.js';
import { refusal } from './refusal.js';
import { datasetOf } from './route-to-caches.js';
import { dataOnly, sendBoolean } from './upstream.js';

/** Each holds an engine and the quads that it can touch. Further requests wait their turn. */
const turn = pLimit(4);

export async function answerEmbedded(
  request: IncomingMessage,
  response: ServerResponse,
  { folder }: EmbeddedTarget,
  operation: Operation,
  { home, prefixes, memoryLimit, workDir = join(home, 'spool') }: ProxyContext,
): Promise<void> {
  const { kind, text, parameters } = operation;
  if (kind === 'update' && datasetOf(operation).length > 0) {
    throw refusal('bad-request', 'An embedded store takes no graph parameters with an update.', 'Write USING instead.');
  }
  const left = new AbortController();
  response.once('close', () => left.abort());
  const { signal } = left;
  const asBoolean = request.headers.accept === 'text/boolean';
  await turn(async () => {
    signal.throwIfAborted();
    const engine = await openLocalEngine({ workDir, memoryLimit, signal });
    try {
      if (kind === 'update') {
        await updateEmbedded(engine, folder, text, { prefixes, signal });
        return void response.writeHead(204).end();
      }
      const { mediaType, body } = await queryEmbedded(engine, folder, text, {
        accept: asBoolean ? undefined : request.headers.accept,
        defaultGraphs: parameters.getAll('default-graph-uri'),
        namedGraphs: parameters.getAll('named-graph-uri'),
        prefixes,
        signal,
      });
      if (asBoolean) sendBoolean(response, body);
      else
        response
          .writeHead(200, { 'content-type': `${mediaType}; charset=utf-8`, vary: 'accept', ...dataOnly })
          .end(body);
    } finally {
      await engine.close();
    }
  });
}
