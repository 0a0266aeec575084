import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { exportTarget, importVirtualGraph } from '../../src/index.js';
import { XSD } from '../../src/rdf/vocabulary.js';
import { profiles } from '../../src/writeback/store/profiles.js';
import { cachedGraph, peopleMapping } from '../caches/cached-graph.js';
import { fuseki } from '../services/fuseki.js';
import { available } from '../services/service.js';
import { virtuoso } from '../services/virtuoso.js';
import { sortedLines } from '../support/graphs.js';
import { scratch } from '../support/scratch.js';
import { leftovers, newGraph } from './people.js';
import { filledGraph, useStore } from './use-store.js';

/** Each is `TYPE TEXT`, and gets a subject of its own. */
const triplesOf = (values: string[]) =>
  values
    .map((value, at) => `<urn:s:${at}> <urn:p> "${value.split(' ')[1]}"^^<${XSD}${value.split(' ')[0]}> .\n`)
    .join('');

const load = (store, triples: string, options) =>
  importVirtualGraph(store.url, [scratch({ 'a.nt': triples })('a.nt')], { ...store.connection, ...options });

async function exported(store, namedGraph: string) {
  const file = scratch()('out.nt');
  await exportTarget(store.url, file, { ...store.connection, namedGraph });
  return sortedLines(readFileSync(file, 'utf8'));
}

const digits = (length: number) => '123456789'.repeat(6).slice(0, length);

const stores = [
  {
    service: virtuoso,
    altered: [
      ...[`integer ${digits(41)}`, `positiveInteger ${digits(46)}`, `decimal 0.${digits(16)}`],
      ...[`decimal ${digits(26)}.${digits(15)}`, `decimal -${digits(40)}.5`, 'integer 12abc', 'double '],
      ...['dateTime 2024-01-02T03:04:05.123456789Z', 'time 03:04:05.1234567', 'date -5000-01-01', 'gYear -0044'],
      ...['duration PT14S', 'dayTimeDuration -PT1.5S'],
      ...['date 2020', 'date 2020-05', 'date 20-05-01', 'date ', 'dateTime 2020-05-01', 'dateTime 2020-05-01T10:00'],
      ...['time 10', 'gYear 20200501', 'gYearMonth 2020', 'gMonthDay 10', 'gMonth 11', 'gDay 12'],
    ],
    held: [
      ...['double 70.22', 'double 0.30000000000000004', 'double 1.7976931348623157e+308', 'double 5e-324'],
      ...['double 1.0', 'double -0.0', 'double INF', 'double NaN', 'float 1.2345678', 'float 0.1', 'decimal 7'],
      ...['integer 7', 'integer 2147483648', 'integer -123456789012', 'integer 9223372036854775807', 'long 5'],
      ...[`decimal ${digits(25)}.${digits(15)}`, `decimal ${digits(40)}`, `nonNegativeInteger ${digits(40)}`],
      ...['dateTime 2024-01-02T03:04:05.123456Z', 'date -1200-01-02', 'date -4712-01-02', 'boolean true'],
      ...['integer -9223372036854775808', 'time 23:30:00-05:00', 'date 2020-01-01Z', 'date unknown', 'gYear 12020'],
      ...['gYearMonth 2020-02+02:00', 'gMonthDay --02-29', 'gMonth --05', 'gDay ---05'],
    ],
  },
  {
    service: fuseki,
    altered: [
      ...['integer 9223372036854775808', 'integer -9223372036854775809', `integer ${digits(46)}`],
      'dateTime 2024-01-02T03:04:05-00:30',
    ],
    held: [
      ...['integer 9223372036854775807', 'integer -9223372036854775808', `decimal ${digits(40)}.${digits(30)}`],
      ...['dateTime 2024-01-02T03:04:05.123456789-03:30', 'duration PT14S'],
    ],
  },
];

for (const { service, altered, held } of stores) {
  describe.runIf(await available(service))(`values in ${service.name}`, () => {
    const store = useStore(service);

    it('leaves out and saves each that it would change, where errors are skipped', async () => {
      const options = { namedGraph: newGraph(), removeAll: true, rejects: scratch()('rejects.jsonl') };
      const triples = triplesOf([...held, ...altered]);
      await expect(load(store(), triples, { ...options, maxErrors: 1 })).rejects.toThrow('more than 1 data errors');
      expect(await load(store(), triples, { ...options, onError: 'skip' })).toMatchObject({
        triples: held.length,
        skipped: altered.length,
      });
      const saved = sortedLines(readFileSync(options.rejects, 'utf8')).map((line) => JSON.parse(line).value);
      expect(saved.sort()).toEqual(altered.map((value) => value.split(' ')[1]).sort());
      expect(await exported(store(), options.namedGraph)).toHaveLength(held.length);
    });

    it('refuses each that it would change, before the write', async () => {
      const { options, isOld } = await filledGraph(store());
      for (const value of altered) {
        await expect(load(store(), triplesOf([...held, value]), options), value).rejects.toMatchObject({
          code: 'data-error',
          message: expect.stringContaining(`"${value.split(' ')[1]}"^^xsd:${value.split(' ')[0]}, the <urn:p> of`),
        });
      }
      await isOld();
      expect(await leftovers(store())).toEqual([]);
    });

    it('exports the others with their values and datatypes', async () => {
      const namedGraph = newGraph();
      await load(store(), triplesOf(held), { namedGraph });
      expect(await exported(store(), namedGraph)).toEqual(sortedLines(triplesOf(held)));
    });

    it("refuses one in a cache's difference, and removes a long integer by one", async () => {
      const rows = (last: string) => `id,name\n${[1, 2, 3, 4, 5].map((id) => `${id},${id}\n`).join('')}6,${last}\n`;
      const files = { 'people.sms': peopleMapping('?s :n "?name"^^xsd:integer'), 'people.csv': rows(digits(12)) };
      const cached = await cachedGraph(store(), files);
      await cached.create();
      cached.write(rows(digits(46)));
      await expect(cached.refresh()).rejects.toMatchObject({ code: 'data-error' });
      cached.write(rows(digits(13)));
      expect(await cached.refresh()).toMatchObject({ mode: 'delta', triples: 6 });
      for (const last of ['-9223372036854775808', '6']) {
        cached.write(rows(last));
        expect(await cached.refresh()).toMatchObject({ mode: 'delta', triples: 6 });
      }
    });

    it.runIf(service === virtuoso).each([{}, { batchBytes: 8000 }])(
      'keeps a long integer an integer, however it is spelt and sent: %o',
      async (options) => {
        const namedGraph = newGraph();
        const integers = (texts: string[]) => triplesOf(texts.map((text) => `integer ${text}`));
        const sent = integers(['+5000000000', '0005000000000', '-0005000000000', '-9223372036854775808']);
        await load(store(), sent, { ...options, namedGraph });
        const stored = integers(['5000000000', '5000000000', '-5000000000', '-9223372036854775808']);
        expect(await exported(store(), namedGraph)).toEqual(sortedLines(stored));
      },
    );

    it.runIf(service === virtuoso)('exports the durations that others have stored as durations', async () => {
      const namedGraph = newGraph();
      const sent = ['duration P1Y2M', 'yearMonthDuration -P1M', 'duration -P3D', 'dayTimeDuration PT1.001S'];
      const { valueLimits } = profiles.virtuoso;
      Object.assign(profiles.virtuoso, { valueLimits: undefined });
      await load(store(), triplesOf(sent), { namedGraph }).finally(() =>
        Object.assign(profiles.virtuoso, { valueLimits }),
      );
      const same = ['duration P14M', 'yearMonthDuration -P1M', 'duration -PT259200S', 'dayTimeDuration PT1.001S'];
      expect(await exported(store(), namedGraph)).toEqual(sortedLines(triplesOf(same)));
    });
  });
}
