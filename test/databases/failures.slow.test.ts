import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';
import { inspect } from 'node:util';
import { expect, it, onTestFinished, vi } from 'vitest';
import { describeError } from '../../src/index.js';
import { testDatabase } from '../../src/sources/sql/test-database.js';
import { password } from '../services/database.js';
import { mariadb } from '../services/mariadb.js';
import { postgresService } from '../services/postgres.js';
import { freePort } from '../services/service.js';
import { runCli } from '../support/cli.js';
import { scratch } from '../support/scratch.js';
import { load, loadAll, readOf, triplesOf } from './load.js';
import { relayed } from './relay.js';
import { numbers, onEachServer, untilBlocked } from './servers.js';

/** The error of an import, which must not hold the password anywhere. */
async function failure(properties, query = 'SELECT 1 AS v') {
  const error = await triplesOf(properties, query, ':s :p ?v').then(
    () => expect.unreachable(),
    (thrown) => thrown,
  );
  expect(inspect(error, { depth: 9 })).not.toContain(password);
  return { code: error.code, text: describeError(error) };
}

onEachServer((server, name) => {
  const isPostgres = name === 'postgres';

  it('takes a plain URL, and the first of several hosts that answers', async () => {
    const { url } = await server.createDatabase();
    const hosts = url.replace('@', `@127.0.0.1:${await freePort()},`);
    expect(await testDatabase({ 'jdbc.url': hosts })).toMatch(new RegExp(`^${name}\\w* \\d`, 'i'));
  });

  it('connects through a Unix socket', async () => {
    const { url } = await server.createDatabase();
    const at = scratch();
    const path = at('.s.PGSQL.5432');
    const relay = createServer((client) =>
      pipeline(client, connect(server.port, '127.0.0.1'), client, () => {}),
    ).listen(path);
    await once(relay, 'listening');
    onTestFinished(() => void relay.close());
    const local = `${url.replace(`:${server.port}/`, `:${await freePort()}/`)}?${isPostgres ? `host=${at()}` : `localSocket=${path}`}`;
    expect((await load({ 'jdbc.url': local }, 'SELECT 1 AS v', ['v'])).rows).toEqual([['1']]);
  });

  it('names the source for a wrong password, in one message', async () => {
    const database = await server.createDatabase();
    const at = scratch({ 'm.sms': 'MAPPING FROM SQL { SELECT 1 AS v } TO { <urn:s> <urn:p> ?v } WHERE {}' });
    const url = database.url.replace(password, `${password}!`);
    const { status, stderr } = await runCli(['virtual', 'import', at('out.nt'), url, at('m.sms')]);
    expect(status).toBe(1);
    expect(stderr).toMatch(
      new RegExp(`Cannot connect to \\w+://127.0.0.1:\\d+/${database.name}: .*\nhint: .*jdbc.password.*\n$`),
    );
    expect(stderr).not.toContain(password);
  });

  it('names the source where nothing listens, and where nothing answers', async () => {
    const { url } = await server.createDatabase();
    const onPort = (port: number, query = '') => ({ 'jdbc.url': url.replace(`:${server.port}/`, `:${port}/`) + query });
    const closed = await freePort();
    expect(await failure(onPort(closed))).toEqual({
      code: 'database-unreachable',
      text: expect.stringMatching(`^Cannot connect to \\w+://127.0.0.1:${closed}/.*ECONNREFUSED`),
    });
    const silent = createServer((socket) => socket.resume()).listen(0, '127.0.0.1');
    await once(silent, 'listening');
    onTestFinished(() => void silent.close());
    expect((await failure(onPort(silent.address().port, '?connect_timeout=0.2'))).text).toContain('no answer in 0.2 s');
  });

  it('names the mapping for a missing table, bad SQL, and an error among the rows', async () => {
    const { properties } = await server.createDatabase(`CREATE TABLE t AS SELECT n FROM ${numbers(1000)}`);
    expect(await failure(properties, 'SELECT v FROM absent')).toEqual({
      code: 'unknown-table',
      text: expect.stringMatching(/^Mapping \S*m\S* cannot read .*absent/),
    });
    expect(await failure(properties, 'SELECT v\nFROM t WHER n = 1')).toEqual({
      code: 'database-query',
      text: expect.stringMatching(/^Mapping \S*m\S* cannot read .*syntax.*line 2/s),
    });
    const late = 'SELECT (SELECT u.n FROM t u WHERE u.n = t.n OR t.n = 900) AS v FROM t';
    expect((await failure(properties, late)).text).toMatch(/^Mapping \S*m\S* cannot read .*more than (one|1) row/);
  });

  it('changes nothing, whatever the query tries', async () => {
    const body = isPostgres
      ? "LANGUAGE sql AS 'DELETE FROM t; SELECT 1'"
      : 'DETERMINISTIC BEGIN DELETE FROM t; RETURN 1; END';
    const database = await server.createDatabase(
      `CREATE TABLE t (v int); INSERT INTO t VALUES (1); CREATE FUNCTION wipe() RETURNS int ${body}`,
    );
    expect((await failure(database.properties, 'SELECT wipe() AS v')).code).toBe('database-write');
    const attempts = [
      'DELETE FROM t RETURNING v',
      'SELECT v FROM t; COMMIT; DELETE FROM t',
      'SELECT v FROM t) q; COMMIT; DELETE FROM t; SELECT * FROM (SELECT 1 AS v',
    ];
    for (const query of attempts) expect((await failure(database.properties, query)).code).toMatch(/^database-/);
    expect(await database.run('SELECT v FROM t')).toEqual([{ v: 1 }]);
  });

  it('stops the query on the server when the job is cancelled', async () => {
    const database = await server.createDatabase();
    const running = isPostgres
      ? "SELECT 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep'"
      : "SELECT 1 FROM information_schema.processlist WHERE info LIKE 'WITH%'";
    const cancel = new AbortController();
    const query = `SELECT ${isPostgres ? 'pg_sleep(600)' : "BENCHMARK(1e11, sha2('x', 256))"} AS v`;
    const job = load(database.properties, query, ['v'], { signal: cancel.signal });
    const untilRunning = (count: number) =>
      vi.waitFor(async () => expect(await database.run(running)).toHaveLength(count), 60_000);
    await untilRunning(1);
    cancel.abort();
    await expect(job).rejects.toMatchObject({ name: 'AbortError' });
    await untilRunning(0);
  });

  it('reads again when the server ends its connection among the rows', async () => {
    const database = await server.createDatabase(`CREATE TABLE t AS SELECT n FROM ${numbers(1000)}`);
    // Only the first attempt sees the gate open, and its result is too large to finish before it is ended.
    await database.run('CREATE TABLE gate AS SELECT 1000 AS width');
    const sessions = isPostgres
      ? "SELECT concat('SELECT pg_terminate_backend(', pid, ')') AS stop FROM pg_stat_activity WHERE query LIKE 'COPY%'"
      : "SELECT concat('KILL ', id) AS stop FROM information_schema.processlist WHERE info LIKE 'WITH%'";
    const end = async () => {
      await database.run('UPDATE gate SET width = 1');
      for (const { stop } of await database.run(sessions)) await database.run(String(stop));
    };
    let ended: Promise<void>;
    const query = 'SELECT a.n FROM gate, t a, t b, t c WHERE b.n <= width AND c.n <= width';
    const { rows } = await load(database.properties, query, ['n'], {
      onProgress(progress) {
        if (progress.rows > 0) ended ??= end();
      },
    });
    await ended;
    expect(rows).toHaveLength(1000);
  });

  it('names the key that is not set, and a parameter that the server refuses', async () => {
    const { properties } = await server.createDatabase();
    const without = (key: string) => failure({ ...properties, [key]: '' });
    expect((await without('jdbc.password')).text).toContain('jdbc.password is not set');
    expect((await without('jdbc.username')).text).toContain('jdbc.username is not set');
    const unknown = {
      ...properties,
      ...(isPostgres ? { 'ext.options': '-c absent=1' } : { 'ext.sessionVariables': 'absent=1' }),
    };
    expect((await failure(unknown)).text).toMatch(/absent.*The server answered, and refused/s);
  });

  it("names the server's time limit, and the hint lifts it", async () => {
    const limit = { postgres: 'statement_timeout', mysql: 'max_execution_time', mariadb: 'max_statement_time' }[name];
    const {
      properties,
      name: database,
      run,
    } = await server.createDatabase(`CREATE TABLE t AS SELECT n FROM ${numbers(10)}`);
    const setLimit = (value) =>
      run(`${isPostgres ? `ALTER DATABASE ${database} SET` : 'SET GLOBAL'} ${limit} = ${value}`);
    const sleeping = (seconds: number) =>
      `SELECT n AS v FROM t WHERE concat(${isPostgres ? 'pg_' : ''}sleep(${seconds} + 0 * n)) <> 'x'`;
    await setLimit(name === 'mariadb' ? 0.5 : 500);
    onTestFinished(async () => void (await setLimit(0)));
    const { code, text } = await failure(properties, sleeping(60));
    expect(code).toBe('database-timeout');
    const [, key, value] = new RegExp(`(ext\\.\\w+)=((?:-c )?${limit}=0)`).exec(text);
    expect((await load({ ...properties, [key]: value }, sleeping(0.07), ['v'])).rows).toHaveLength(10);
  });

  it.runIf(!isPostgres)(
    "reads with only the right to SELECT, in the database's collation, whatever the login sets",
    async () => {
      const database = await server.createDatabase(`ALTER DATABASE COLLATE utf8mb4_unicode_ci;
      CREATE TABLE t (s varchar(9)); INSERT INTO t VALUES ('Zoë'), ('7'), ('x')`);
      await database.run(`CREATE USER reader IDENTIFIED BY 'reader'; GRANT SELECT ON ${database.name}.* TO reader;
      SET GLOBAL init_connect = 'SET NAMES latin1'`);
      const login = {
        'jdbc.username': 'reader',
        'jdbc.password': 'reader',
        'ext.sessionVariables': "wait_timeout=99;@x='a;b'",
      };
      const query = "SELECT s, @x AS x FROM t WHERE s = 'Zoë' OR s = CAST(7 AS CHAR)";
      expect((await load({ ...database.properties, ...login }, query, ['s', 'x'])).rows).toEqual([
        ['7', 'a;b'],
        ['Zoë', 'a;b'],
      ]);
    },
  );

  const swap = 'INSERT INTO next VALUES (2); ALTER TABLE t RENAME TO old; ALTER TABLE next RENAME TO t';
  it.each([
    ['swapped for another', swap],
    ['made anew', 'DROP TABLE t; CREATE TABLE t AS SELECT 2 AS v'],
    ['truncated and filled', 'TRUNCATE t; INSERT INTO t VALUES (2)'],
  ])('does not read a table as empty that is %s as the job starts', async (_, reload) => {
    const database = await server.createDatabase(
      'CREATE TABLE first (v int PRIMARY KEY); CREATE TABLE t (v int); CREATE TABLE next (v int); INSERT INTO t VALUES (1)',
    );
    let reloading: Promise<unknown>;
    const { properties } = await relayed(server, database.properties, {
      onRequest(request) {
        if (request.includes('SELECT * FROM t')) reloading ??= database.run(reload);
        return reloading;
      },
    });
    expect((await loadAll(properties, [readOf('first', ['v'], 0), readOf('t', ['v'], 1)]))[1].rows).toEqual([['2']]);
  });

  it('makes a swap wait until it has read the table', async () => {
    const database = await server.createDatabase(
      'CREATE TABLE first (v int); CREATE TABLE t (v int); CREATE TABLE next (v int); INSERT INTO t VALUES (1)',
    );
    let swapping: Promise<unknown>;
    const { properties } = await relayed(
      server,
      { ...database.properties, 'sql.max.connections': '1' },
      {
        async onRequest(request) {
          if (!/SELECT s0, 0/.test(request) || swapping) return;
          swapping = database.run(swap);
          await Promise.race([swapping, untilBlocked(database, isPostgres)]);
        },
      },
    );
    expect((await loadAll(properties, [readOf('first', ['v'], 0), readOf('t', ['v'], 1)]))[1].rows).toEqual([['1']]);
    await swapping;
  });

  it.runIf(isPostgres)('picks the primary or a standby among its hosts, and shares a snapshot there', async () => {
    const standby = await postgresService(undefined, true).start();
    onTestFinished(standby.stop);
    const onHosts = (ports: number[], type: string) => ({
      'jdbc.url': `postgres://postgres:${password}@${ports.map((port) => `127.0.0.1:${port}`)}/postgres?targetServerType=${type}`,
    });
    const query = 'SELECT pg_is_in_recovery() AS v, n FROM generate_series(1, 9) n';
    const recovers = async (...hosts: Parameters<typeof onHosts>) =>
      (await load(onHosts(...hosts), query, ['v'], { partitionColumn: 'n' })).rows.join('');
    expect(await recovers([standby.port, server.port], 'primary')).toBe('f'.repeat(9));
    expect(await recovers([server.port, standby.port], 'preferSecondary')).toBe('t'.repeat(9));
    expect(await recovers([server.port], 'preferSecondary')).toBe('f'.repeat(9));
    expect((await failure(onHosts([standby.port], 'primary'))).text).toMatch(/No host of .* is a primary/);
  });

  it.runIf(name === 'mariadb')('cancels nothing on another server behind the same address', async () => {
    const other = await mariadb.start();
    onTestFinished(other.stop);
    const { url } = await server.createDatabase();
    const cancel = new AbortController();
    const { properties, seen } = await relayed(
      server,
      { 'jdbc.url': url.replace(/test_\w+$/, 'mysql') },
      {
        portOf: (line) => (line === 0 ? server.port : other.port),
        onRequest: (request) => request.includes('quadrille_rows') && cancel.abort(),
      },
    );
    await expect(load(properties, 'SELECT 1 AS v', ['v'], { signal: cancel.signal })).rejects.toThrow(/abort/);
    await vi.waitFor(() => expect(seen).toMatchObject({ lines: 2, open: 0 }), 60_000);
    expect(seen.requests.filter((request) => /KILL QUERY \d/.test(request))).toEqual([]);
  });

  it.runIf(isPostgres)('gives up on a connection that is dropped every time', async () => {
    const database = await server.createDatabase(`CREATE TABLE t AS SELECT n AS v FROM ${numbers(10_000)}`);
    const { properties, seen } = await relayed(server, database.properties, { drops: (received) => received > 20_000 });
    expect(await failure(properties, 'SELECT v FROM t')).toEqual({
      code: 'database-dropped',
      text: expect.stringMatching(/^Mapping \S*m\S* cannot read /),
    });
    expect(seen.drops).toBe(5);
  });

  it.runIf(name === 'mysql')("asks for the server's public key without TLS only when allowed to", async () => {
    const { url } = await server.createDatabase("CREATE USER fresh IDENTIFIED BY 'fresh'");
    const login = (query = '') =>
      testDatabase({ 'jdbc.url': `${url.replace(/test_\w+$/, '')}?user=fresh&password=fresh&useSSL=false${query}` });
    await expect(login()).rejects.toThrow(/allowPublicKeyRetrieval/);
    expect(await login('&allowPublicKeyRetrieval=true')).toMatch(/without TLS$/);
  });

  it.runIf(name !== 'mysql')('does not fall back to plain text where TLS is required', async () => {
    const { url } = await server.createDatabase();
    expect((await failure({ 'jdbc.url': `${url}?sslmode=require` })).code).toBe('database-tls');
  });
});
