import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect as connectHttp2, createSecureServer } from 'node:http2';
import { connect, createServer } from 'node:net';
import { describe, expect, test, vi } from 'vitest';
import { sqlFrame } from '../../src/compute/frame.js';
import { fetchInSlices } from '../../src/compute/spark/fetch-in-slices.js';
import { testCompute } from '../../src/compute/test-compute.js';
import { scan, sort } from '../../src/relation/build.js';
import { duckdb } from '../../src/relation/duckdb-dialect.js';
import { column } from '../../src/relation/scalar.js';
import { spark as dialect } from '../../src/relation/spark-dialect.js';
import { available, freePort } from '../services/service.js';
import { sparkConnect } from '../services/spark.js';
import { scratch } from '../support/scratch.js';
import { openTestEngine, useSpark } from '../support/spark.js';
import { computeFile } from './compute.js';

const sleeping = (tasks: number, ms: number) =>
  `SELECT count(slept) AS n FROM (SELECT reflect('java.lang.Thread', 'sleep', ${ms}L) AS slept FROM range(0, ${tasks}, 1, ${tasks}))`;

describe.runIf(await available(sparkConnect))('Spark Connect', () => {
  const spark = useSpark();
  const port = () => Number(spark.remote.split(':').at(-1));

  async function using(compute: string, use, job = {}) {
    const engine = await openTestEngine(compute, job);
    await use(engine).finally(() => engine.close());
  }

  test("users' text stays text", () =>
    using(spark.compute, async (engine) => {
      // biome-ignore lint/suspicious/noTemplateCurlyInString: Spark would replace it.
      const text = 'it\'s \\d \\\' "a" ${env:HOME} \0\r\n é😀 -- /* `';
      const name = 'a`b.c';
      expect(await engine.query(`SELECT ${dialect.text(text)} AS ${dialect.identifier(name)}`)).toEqual([
        { [name]: text },
      ]);
    }));

  test('numbers arrive with every digit', () =>
    using(spark.compute, async (engine) => {
      const [row] = await engine.query(
        'SELECT 9007199254740993 AS a, -0.000000012345678901234567890 AS b, true AS c, NULL AS d',
      );
      expect(row).toEqual({ a: '9007199254740993', b: '-0.000000012345678901234567890', c: 'true', d: null });
    }));

  test('an error names the cause that Spark wrapped', () =>
    using(spark.compute, async (engine) => {
      const paths = [scratch({ 'a.gz': 'plain text' })('a.gz')];
      await expect(engine.collect({ kind: 'read', format: 'text', paths })).rejects.toThrow(/a\.gz.*not a gzip file/);
    }));

  test('what is stored is evaluated once, and an empty result streams, with no staging storage', () =>
    using(computeFile({ 'spark.remote': spark.remote }), async (engine) => {
      await engine.store('kept', "SELECT reflect('java.util.UUID', 'randomUUID') AS u FROM range(3)");
      expect(await engine.query('SELECT * FROM kept')).toEqual(await engine.query('SELECT * FROM kept'));
      for await (const rows of engine.stream("SELECT * FROM kept WHERE u = ''")) expect.unreachable(rows);
    }));

  test('sorted rows are streamed in their order, from however many files', () =>
    using(computeFile({ 'spark.remote': spark.remote, 'spark.sql.adaptive.enabled': 'false' }), async (engine) => {
      const numbers = scan({ kind: 'select', select: 'SELECT id * 7919 % 50000 AS n FROM range(0, 50000, 1, 12)' }, [
        'n',
      ]);
      const streamed = [];
      for await (const rows of engine.stream(sort(numbers, [column('n')]))) streamed.push(...rows);
      expect([streamed.length, streamed.findIndex(({ n }, at) => n !== String(at))]).toEqual([50_000, -1]);
    }));

  test('wide rows come back in slices, and no table is scanned for each slice', () =>
    using(computeFile({ 'spark.remote': spark.remote }), async (engine) => {
      const [folder, queries] = [scratch()(), vi.spyOn(engine, 'query')];
      const wide = sqlFrame("SELECT id, repeat('x', 3000000) AS v FROM range(0, 15, 1, 1)");
      await fetchInSlices(engine, wide, folder, 'packed', { sliceBytes: 1, scans: 2 });
      const local = await engine.local();
      const totals = `SELECT count(*) AS n, sum(id) AS ids, sum(length(v)) AS size FROM ${duckdb.parquet([folder])}`;
      expect(await local.query(totals)).toEqual([{ n: '15', ids: '105', size: '45000000' }]);
      const tables = queries.mock.calls.flatMap(([sql]) => /content FROM (\w+)/.exec(sql as string)?.[1] ?? []);
      expect([tables.length, new Set(tables).size]).toEqual([5, 3]);
    }));

  test('goes on with a query whose connection breaks, and reports its progress', async () => {
    const sockets = [];
    const relay = createServer((socket) => {
      sockets.push(socket);
      socket
        .on('error', () => {})
        .pipe(connect(port(), '127.0.0.1').on('error', () => {}))
        .pipe(socket);
    }).listen(0, '127.0.0.1');
    await once(relay, 'listening');
    await using(computeFile({ 'spark.remote': `sc://127.0.0.1:${relay.address().port}` }), async (engine) => {
      const answer = engine.query(sleeping(8, 700));
      await vi.waitUntil(() => engine.progress() !== undefined, 30_000);
      sockets[0].destroy();
      expect(await answer).toEqual([{ n: '8' }]);
    });
    relay.close();
    expect(sockets.length).toBeGreaterThan(1);
  });

  test('a cancel stops the tasks, which frees the cluster', async () => {
    const abort = new AbortController();
    const stopped = async (engine) => {
      const answer = engine.query(sleeping(4, 600_000));
      await vi.waitUntil(() => engine.progress() !== undefined, 30_000);
      abort.abort();
      await expect(answer).rejects.toMatchObject({ name: 'AbortError' });
    };
    await using(spark.compute, stopped, { signal: abort.signal });
    await using(spark.compute, async (engine) => expect(await engine.query(sleeping(1, 1))).toEqual([{ n: '1' }]));
  });

  test("speaks TLS, with a token and Databricks' headers", async () => {
    const path = scratch();
    const subject = ['-subj', '/CN=localhost', '-addext', 'subjectAltName=DNS:localhost'];
    const files = ['-keyout', path('key'), '-out', path('cert')];
    execFileSync('openssl', ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', ...subject, ...files], {
      stdio: 'ignore',
    });
    const upstream = connectHttp2(`http://127.0.0.1:${port()}`);
    const gateway = createSecureServer({ key: readFileSync(path('key')), cert: readFileSync(path('cert')) });
    gateway.on('stream', (stream, headers) => {
      stream.on('error', () => {});
      if (headers.authorization !== 'Bearer a;b' || headers['x-databricks-cluster-id'] !== '0101') {
        return stream.respond({ ':status': 401 }, { endStream: true });
      }
      const call = stream.pipe(upstream.request({ ...headers, ':scheme': 'http' })).on('error', () => {});
      const trailers = {};
      call.on('trailers', (received) => Object.assign(trailers, received));
      call.on('response', (reply) => {
        stream.respond(reply, { waitForTrailers: true });
        call.pipe(stream).on('wantTrailers', () => stream.sendTrailers(trailers));
      });
    });
    await once(gateway.listen(0, 'localhost'), 'listening');
    const remote = (token: string) =>
      `sc://localhost:${gateway.address().port}/;use_ssl=true;token=${token};x-databricks-cluster-id=0101`;
    const trusted = { 'spark.remote.ca.file': path('cert') };
    expect(await testCompute({ ...trusted, 'spark.remote': remote('a%3Bb') })).toMatch(/^Spark \d+\.\d+/);
    await expect(testCompute({ ...trusted, 'spark.remote': remote('wrong') })).rejects.toMatchObject({
      code: 'compute-login',
    });
    await expect(testCompute({ 'spark.remote': remote('a%3Bb') })).rejects.toThrow(/self.signed/);
    upstream.destroy();
    gateway.close();
  });

  test('says at once that no server answers', async () => {
    const properties = { 'spark.remote': `sc://127.0.0.1:${await freePort()}` };
    await expect(testCompute(properties)).rejects.toMatchObject({ code: 'compute-unreachable' });
  });
});
