import { request as send } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { startProxy } from '../../src/index.js';

export const token = 'the-proxy-token';
export const asOperator = { authorization: `Bearer ${token}` };
export const basic = (user: string, password: string) => ({ authorization: `Basic ${btoa(`${user}:${password}`)}` });

/** A proxy on a free loopback port, for one test. */
export async function serve(options) {
  const proxy = await startProxy({ port: 0, token, ...options });
  onTestFinished(() => proxy.close(0));

  /** Not `fetch`, which will not send `Host` or `Origin`. */
  const call = (path: string, { body = undefined, ...init } = {}) =>
    new Promise<{ status: number; headers; text: string }>((resolve, reject) => {
      const request = send(
        proxy.url + path,
        { method: body === undefined ? 'GET' : 'POST', agent: false, ...init },
        (reply) =>
          text(reply).then((all) => resolve({ status: reply.statusCode, headers: reply.headers, text: all }), reject),
      );
      request.on('error', reject).end(body);
    });
  const post =
    (kind: string) =>
    (body: string, headers = {}, path = '/kg/sparql') =>
      call(path, {
        body,
        headers: {
          'content-type': `application/sparql-${kind}`,
          accept: 'application/sparql-results+json',
          ...headers,
        },
      });
  const [query, update] = [post('query'), post('update')];
  const count = async (pattern: string, headers = {}, path?: string) => {
    const { status, text: body } = await query(`SELECT (COUNT(*) AS ?n) ${pattern}`, headers, path);
    if (status !== 200) throw new Error(`${status} ${body}`);
    return Number(JSON.parse(body).results.bindings[0].n.value);
  };
  return { ...proxy, call, query, update, count };
}
