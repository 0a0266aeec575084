import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { HttpBindings } from '@hono/node-server';
import { Hono, type MiddlewareHandler } from 'hono';
import { secureHeaders } from 'hono/secure-headers';
import { cacheStatus } from '../catalog/cache-status.js';
import { assetPath } from '../files/asset-path.js';
import { cancelJob, jobStatus, listJobs } from '../jobs/manage-jobs.js';
import { writeResumer } from '../writeback/resumer.js';
import { tokenNeeded } from './authorize-job.js';
import { identifyCaller } from './identify-caller.js';
import type { ProxyContext } from './proxy-context.js';
import { errorReply, refusal } from './refusal.js';

const pageFiles = {
  '/': ['index.html', 'text/html'],
  '/page.css': ['page.css', 'text/css'],
  '/page.js': ['page.js', 'text/javascript'],
} as const;

const listedJobs = 50;

/** All that is not SPARQL: the health check, the jobs page, and the JSON behind it. */
export function jobsApp({ home, token, jobs }: ProxyContext): Hono<{ Bindings: HttpBindings }> {
  const app = new Hono<{ Bindings: HttpBindings }>();
  const self = ["'self'"];
  const contentSecurityPolicy = { defaultSrc: self, imgSrc: ['data:'], frameAncestors: ["'none'"] };
  app.use(secureHeaders({ contentSecurityPolicy, strictTransportSecurity: false }));
  app.get('/health', (c) => c.json({ status: 'ok' }));

  // Errors and rejected rows quote the sources, so nothing below is open.
  const guard: MiddlewareHandler<{ Bindings: HttpBindings }> = async (c, next) => {
    const caller = identifyCaller(c.env.incoming.headers, token);
    const [, job = ''] = /^\/jobs\/(\w+)(?:\/cancel)?$/.exec(c.req.path) ?? [];
    if (!caller.hasToken && !jobs.wasStartedBy(job, caller)) throw tokenNeeded('This address');
    c.header('cache-control', 'no-store');
    await next();
  };
  for (const path of [...Object.keys(pageFiles), '/caches', '/jobs/*']) app.use(path, guard);

  const assets = assetPath('jobs-page');
  for (const [path, [file, type]] of Object.entries(pageFiles)) {
    app.get(path, async (c) =>
      c.body(await readFile(join(assets, file), 'utf8'), 200, { 'content-type': `${type}; charset=utf-8` }),
    );
  }
  app.get('/caches', async (c) => c.json(await cacheStatus([], { home })));
  app.get('/jobs', async (c) => c.json(await listJobs({ home, limit: listedJobs })));
  app.get('/jobs/:name', async (c) => c.json(await jobStatus(c.req.param('name'), { home })));
  app.post('/jobs/:name/cancel', async (c) =>
    c.json({ message: await cancelJob(writeResumer, c.req.param('name'), { home }) }),
  );

  app.notFound(() => {
    throw refusal('no-such-endpoint', 'There is nothing at this address.', 'A target is served at /NAME/sparql.');
  });
  app.onError((error, c) => {
    const { body, ...init } = errorReply(error, c.req.header('accept'));
    return new Response(body, init);
  });
  return app;
}
