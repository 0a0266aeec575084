import type { IncomingMessage, ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { registeredGraph } from '../commands/graph/registered-graph.js';
import { importInto } from '../commands/import-virtual-graph.js';
import { checkRegisteredCompute } from '../compute/compute-name.js';
import { findJournal } from '../jobs/journal/journal.js';
import { defaultPrefixes } from '../rdf/vocabulary.js';
import { authorizeJob } from './authorize-job.js';
import type { Caller } from './identify-caller.js';
import { parseHints } from './parse-hints.js';
import { parseJobUpdate } from './parse-job-update.js';
import type { ProxyContext } from './proxy-context.js';
import { sendJson } from './refusal.js';
import type { Served } from './served-targets.js';

/** Runs `ADD` or `COPY <virtual://NAME>` as a job. It goes on if the client leaves. */
export async function answerJob(
  request: IncomingMessage,
  response: ServerResponse,
  { update, served, caller }: { readonly update: string; readonly served: Served; readonly caller: Caller },
  { home, prefixes, jobs }: ProxyContext,
): Promise<void> {
  const hints = parseHints(update);
  const target = await authorizeJob(served, caller, home);
  const { source, ...write } = parseJobUpdate(update, {
    ...defaultPrefixes,
    ...(await target.prefixes?.()),
    ...prefixes,
  });
  const registered = await registeredGraph(source, { home });
  const graph = { ...registered, prefixes: { ...prefixes, ...registered.prefixes } };
  await checkRegisteredCompute(hints.compute, home);

  const { name, result } = await jobs.start(
    (options) => importInto(target, graph, { ...options, ...hints, ...write }),
    caller,
  );
  const location = `/jobs/${name}`;
  response.setHeader('location', location);
  if (/(^|,)\s*respond-async\s*(,|;|$)/i.test(String(request.headers.prefer))) {
    await Promise.race([journalled(home, name), result]);
    sendJson(response, 202, { job: name, location }, { 'preference-applied': 'respond-async' });
  } else {
    sendJson(response, 200, await result, {});
  }
}

/** A job starts before its journal is on disk, and its address must work from the moment it is given. */
async function journalled(home: string, name: string): Promise<void> {
  for (let tries = 0; tries < 1000 && !(await findJournal(home, name)); tries++) await sleep(5);
}
