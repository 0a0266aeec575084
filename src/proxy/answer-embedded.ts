import type { IncomingMessage, ServerResponse } from 'node:http';
import { join } from 'node:path';
import { openLocalEngine } from '../compute/open-engine.js';
import type { LiveTarget } from '../writeback/target.js';
import type { ProxyContext } from './proxy-context.js';
import type { Operation } from './read-operation.js';
import { dataOnly, sendBoolean } from './upstream.js';

export async function answerEmbedded(
  request: IncomingMessage,
  response: ServerResponse,
  target: LiveTarget,
  operation: Operation,
  { home, prefixes, readers, writers, memoryLimit, workDir = join(home, 'spool') }: ProxyContext,
  late?: AbortSignal,
): Promise<void> {
  const { kind, text, parameters } = operation;
  const left = new AbortController();
  response.once('close', () => left.abort());
  late?.addEventListener('abort', () => left.abort());
  if (response.destroyed) left.abort();
  const { signal } = left;
  const asBoolean = request.headers.accept === 'text/boolean';
  const room = kind === 'update' ? writers(target.name as string) : readers;
  await room.enter(1, signal);
  try {
    const engine = await openLocalEngine({ workDir, memoryLimit, signal });
    try {
      if (kind === 'update') {
        await target.updater()(text, { engine, prefixes, signal });
        return void response.writeHead(204).end();
      }
      const answer = await (await target.reader()).query(text, {
        engine: async () => engine,
        accept: asBoolean ? undefined : request.headers.accept,
        defaultGraphs: parameters.getAll('default-graph-uri'),
        namedGraphs: parameters.getAll('named-graph-uri'),
        prefixes,
        signal,
      });
      const body = await answer.text();
      if (asBoolean) sendBoolean(response, body);
      else
        response
          .writeHead(200, { 'content-type': `${answer.mediaType}; charset=utf-8`, vary: 'accept', ...dataOnly })
          .end(body);
    } finally {
      await engine.close();
    }
  } finally {
    room.leave(1);
  }
}
