import { describe, expect, it, onTestFinished } from 'vitest';
import { addVirtualGraph, importVirtualGraph, jobStatus } from '../../src/index.js';
import { cachedGraph, peopleCsv, peopleMapping } from '../caches/cached-graph.js';
import { useServer } from '../databases/load.js';
import { chromium } from '../services/chromium.js';
import { postgres } from '../services/postgres.js';
import { available } from '../services/service.js';
import { useStore } from '../stores/use-store.js';
import { serve, token } from './serve.js';

const markup = '<img src=x onerror=document.title=1>';

describe.runIf(await available(chromium))('the jobs page', async () => {
  const running = useStore(chromium);

  async function open(url: string, password = token) {
    const page = await running().browser.newPage({ httpCredentials: { username: '', password } });
    onTestFinished(() => page.close());
    page.setDefaultTimeout(60_000);
    const problems = [];
    page.on('pageerror', (error) => problems.push(error.message));
    page.on('console', (message) => message.type() === 'error' && problems.push(message.text()));
    page.on('request', (request) => request.url().startsWith(url) || problems.push(request.url()));
    const reply = await page.goto(url);
    /** Opens the card with this text, unless it was seen running, and gives the text of its table rows. */
    const rowsOf = async (text: string) => {
      const card = page.locator('details', { hasText: text }).first();
      if ((await card.getAttribute('open')) === null) await card.locator('summary').click();
      return card.locator('tr').allInnerTexts();
    };
    return { page, problems, rowsOf, status: reply.status() };
  }

  it("shows runs, errors, rejected rows and refreshes, with users' text as text", async () => {
    const cached = await cachedGraph(undefined, {
      'ages.sms': peopleMapping('?s :age "?age"^^xsd:integer'),
      'ages.csv': `id,age\n1,30\n2,${markup}\n`,
    });
    const { url } = await serve(cached.options);
    expect((await open(url, 'wrong')).status).toBe(401);
    const { page, problems, rowsOf } = await open(url);
    await cached.create();
    cached.write(peopleCsv(13, { 0: undefined }));
    await cached.refresh();
    const ages = [cached.path('ages.sms'), cached.path('ages.csv')];
    const skipping = await importVirtualGraph('kg', ages, { ...cached.options, onError: 'skip' });
    await expect(importVirtualGraph('kg', ages, cached.options)).rejects.toThrow(markup);

    await page.locator('.state.failed').waitFor();
    await rowsOf('failed');
    expect(await page.locator('#jobs .error').innerText()).toContain(markup);
    expect(await rowsOf(skipping.job)).toEqual(
      expect.arrayContaining([
        expect.stringMatching(/people\t1\t2\t1\t1$/),
        expect.stringContaining(`\tage\t${markup}\t`),
      ]),
    );
    await page.locator('#caches', { hasText: '12 triples' }).waitFor();
    expect((await rowsOf(cached.cache)).slice(1)).toEqual([
      expect.stringContaining('\t3\t1\t12\t'),
      expect.stringContaining('\t10\t0\t10\t'),
    ]);
    expect([await page.locator('img').count(), await page.title(), problems]).toEqual([0, 'Quadrille jobs', []]);
  });

  describe.runIf(await available(postgres))('with a running job', () => {
    const server = useServer(postgres);

    it('shows each partition as it is read, and cancels the job', async () => {
      // The last row never comes, so the first partition ends and the second does not.
      const database = await server.createDatabase(`
        CREATE TABLE people AS SELECT n AS id FROM generate_series(1, 100) AS n;
        CREATE FUNCTION name_of(id int) RETURNS text STABLE LANGUAGE plpgsql
          AS 'BEGIN IF id = 100 THEN PERFORM pg_sleep(600); END IF; RETURN id; END'`);
      const mapping = peopleMapping().replace('CSV {}', 'SQL { SELECT id, name_of(id) AS name FROM people }');
      const cached = await cachedGraph(undefined, { 'slow.properties': database.propertiesText, 'slow.sms': mapping });
      await addVirtualGraph([cached.path('slow.properties'), cached.path('slow.sms')], cached.options);
      const { page, problems } = await open((await serve(cached.options)).url);
      let job = '';
      const onEvent = (event) => (job = event.job ?? job);
      const options = { ...cached.options, partitionColumn: 'id', partitions: 2, onEvent };
      const ended = importVirtualGraph('kg', 'virtual://slow', options).catch((error) => error);

      await page.locator('tr', { hasText: /1 of 2\s*read/ }).waitFor();
      await page.locator('tr', { hasText: '2 of 2' }).locator('progress').waitFor();
      await page.getByRole('button', { name: 'Cancel' }).click();
      await page.locator('.state.cancelled').waitFor();
      expect([await ended, await jobStatus(job, cached.options)]).toMatchObject([
        { code: 'cancelled' },
        { state: 'cancelled' },
      ]);
      expect([await page.getByRole('button').count(), problems]).toEqual([0, []]);
    });
  });
});
