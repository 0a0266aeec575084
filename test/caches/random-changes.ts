import fc from 'fast-check';
import { jdbcDriver } from '../services/spark.js';
import { cachedGraph } from './cached-graph.js';

const rows = 60;

/** `code` has several spellings of each value, and `tag` gives several rows the same triple. */
const mapping = `PREFIX : <urn:ex:>
MAPPING <urn:items> FROM SQL { SELECT * FROM items } TO {
  ?item :label ?label ; :price ?price ; :tag ?group .
  ?group a :Group ; :code "?code"^^xsd:integer .
} WHERE { BIND(template("urn:item:{id}") AS ?item) BIND(template("urn:group:{tag}") AS ?group) } ;
MAPPING <urn:notes> FROM SQL { SELECT id, note FROM items WHERE note IS NOT NULL } TO {
  ?item :note [ :text ?note ]
} WHERE { BIND(template("urn:item:{id}") AS ?item) }`;

const quoted = (text: string | null) => (text === null ? 'NULL' : `'${text.replaceAll("'", "''")}'`);
const label = fc
  .option(fc.string({ unit: fc.constantFrom(...'ab "\'\\\n\té😀<>{}#.', '\\u0041'), maxLength: 6 }))
  .map(quoted);
const price = fc.option(fc.constantFrom('0', '1.50', '1.5', '-3', '12345678.125')).map(String);
const tag = fc.integer({ min: 0, max: 3 });
const code = fc.option(fc.constantFrom('1', '01', '+1', '2', '002')).map(quoted);
const id = fc.integer({ min: 1, max: rows + 20 });
const set = (column: string, value) =>
  fc.tuple(id, value).map(([at, to]) => `UPDATE items SET ${column} = ${to} WHERE id = ${at}`);

const statement = fc.oneof(
  {
    weight: 4,
    arbitrary: fc
      .tuple(id, label, price, tag, code)
      .map((row) => `INSERT INTO items VALUES (${row}) ON CONFLICT DO NOTHING`),
  },
  { weight: 4, arbitrary: id.map((at) => `DELETE FROM items WHERE id = ${at}`) },
  { weight: 10, arbitrary: fc.oneof(set('label', label), set('price', price), set('tag', tag), set('code', code)) },
  {
    weight: 3,
    arbitrary: fc
      .tuple(tag, code, code)
      .map(([at, from, to]) => `UPDATE items SET code = ${to} WHERE tag = ${at} AND code = ${from}`),
  },
  { weight: 1, arbitrary: set('note', label) },
);

/** Each round is the SQL of up to eight changes. */
export const randomRounds = (seed: number, numRuns: number) =>
  fc
    .sample(fc.array(statement, { minLength: 1, maxLength: 8 }), { seed, numRuns, unbiased: true })
    .map((round) => round.join(';\n'));

export async function cachedItems(server, store?, onSpark = false) {
  const database = await server.createDatabase(`
    CREATE TABLE items (id int PRIMARY KEY, label text, price numeric, tag int, code text, note text);
    INSERT INTO items SELECT n, 'item ' || n, n / 4.0, n % 4, (ARRAY['1', '01', '002'])[1 + n % 3],
      CASE WHEN n % 20 = 0 THEN 'note ' || n END FROM generate_series(1, ${rows}) AS n`);
  const driver = onSpark ? `jdbc.driver.jar=${await jdbcDriver('postgres')}\n` : '';
  const files = { 'shop.properties': database.propertiesText + driver, 'items.sms': mapping };
  return { database, ...(await cachedGraph(store, files, Object.keys(files))) };
}
