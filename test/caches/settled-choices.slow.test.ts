import { writeFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { cachedGraph } from './cached-graph.js';

const mapping = (datatype: string) =>
  `MAPPING <urn:m> FROM CSV TO { ?s <urn:p> ?o } WHERE { BIND(template("urn:{id}") AS ?s) BIND(xsd:${datatype}(?v) AS ?o) }`;
const csv = (...values: string[]) => `id;v\n${values.map((value, id) => `${id};${value}\n`).join('')}`;

it.each([
  ['date', '03/04/2024', '13/04/2024', '2024-04-03', '04/13/2024', 'csv.date.format=MDY', '2024-03-04'],
  ['decimal', '1,200', '2,5', '1.2', '2.5', 'csv.decimal=.', '1200'],
])(
  'keeps the reading of a %s until a property changes it',
  async (datatype, open, witness, term, rival, property, other) => {
    const files = { 'p.properties': '', 'people.sms': mapping(datatype), 'people.csv': csv(open, witness) };
    const cached = await cachedGraph(undefined, files, Object.keys(files));
    await cached.create();

    cached.write(csv(open));
    await cached.refresh();
    const { notices } = await cached.refresh({ full: true });
    expect(notices).toContainEqual(expect.stringContaining(`"${witness}" of an earlier refresh`));
    expect(await cached.read()).toContain(`"${term}"`);

    for (const values of [[open, rival], [rival]]) {
      cached.write(csv(...values));
      await expect(cached.refresh()).rejects.toThrow(new RegExp(`"${witness}" of an earlier refresh`));
    }
    expect(await cached.read()).toContain(`"${term}"`);

    cached.write(csv(open, rival));
    writeFileSync(cached.path('p.properties'), property);
    await cached.register();
    await cached.refresh();
    expect(await cached.read()).toContain(`"${other}"`);
  },
);

it.each([
  ['decimal', '2,5', '1.250'],
  ['date', '13/04/2024', '04/13/2024'],
])('remembers how a %s is written even where no value was in doubt', async (datatype, first, later) => {
  const cached = await cachedGraph(undefined, { 'people.sms': mapping(datatype), 'people.csv': csv(first) });
  expect((await cached.create()).notices).toEqual([]);
  cached.write(csv(later));
  await expect(cached.refresh()).rejects.toThrow(`"${first}" of an earlier refresh`);
});

it('forgets a reading that a value contested and none needed', async () => {
  const files = { 'people.sms': mapping('decimal'), 'people.csv': csv('10', '2,5', '1.250') };
  const cached = await cachedGraph(undefined, files);
  await cached.create({ onError: 'skip' });
  cached.write(csv('10', '1,200'));
  await expect(cached.refresh({ onError: 'fail' })).rejects.toThrow('"1,200" has two meanings');
});

it('tells a column from what the mapping makes of it', async () => {
  const both = mapping('decimal')
    .replace('?o }', '?o, ?n }')
    .replace(/ }$/, ' BIND(xsd:decimal(REPLACE(?v, ",", ".")) AS ?n) }');
  const cached = await cachedGraph(undefined, { 'people.sms': both, 'people.csv': csv('2,5') });
  await cached.create();
  expect(await cached.refresh()).toMatchObject({ mode: 'unchanged', triples: 1 });
});
