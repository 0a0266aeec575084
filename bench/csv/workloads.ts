import type { Workload } from './workload.js';

const pick = (salt: number, range: number, of = 'i'): string => `CAST(hash(${of}, ${salt}) % ${range} AS BIGINT)`;
const oneOf = (salt: number, words: string, of = 'i'): string =>
  `string_split('${words}', '|')[1 + ${pick(salt, words.split('|').length, of)}]`;

const firstName = (of = 'i'): string => oneOf(1, 'Ada|Ben|Chiara|Dmitri|Esther|Farid|Grace|Hiro|Ines|Jonas', of);
const lastName = (of = 'i'): string =>
  `${oneOf(2, 'Abbot|Brandt|Costa|Dunn|Eze|Fischer|Gupta|Haas', of)} || ${pick(3, 5000, of)}`;
const money = (salt: number, of = 'i'): string => `CAST(${pick(salt, 9_000_000, of)} / 100 AS DECIMAL(10, 2))`;
const day = (salt: number, of = 'i'): string => `DATE '1950-01-01' + CAST(${pick(salt, 20_000, of)} AS INTEGER)`;

const typed: Workload = {
  rows: 1_000_000,
  columns: {
    id: 'i',
    name: `${firstName()} || ' ' || ${lastName()}`,
    email: "CASE WHEN i % 10 > 0 THEN 'user' || i || '@example.org' END",
    age: `18 + ${pick(4, 70)}`,
    salary: money(5),
    score: `CAST(${pick(6, 100_000)} / 1000 AS DECIMAL(6, 3))`,
    active: `${pick(7, 2)} = 0`,
    born: day(8),
    joined: `strftime(TIMESTAMP '2015-01-01' + to_seconds(${pick(9, 300_000_000)}), '%Y-%m-%dT%H:%M:%S')`,
    city: `'City' || ${pick(10, 2000)}`,
  },
  entities: [
    {
      path: 'person',
      column: 'id',
      className: 'Person',
      properties: [
        { column: 'name' },
        { column: 'email' },
        { column: 'age', datatype: 'integer' },
        { column: 'salary', datatype: 'decimal' },
        { column: 'score', datatype: 'double' },
        { column: 'active', datatype: 'boolean' },
        { column: 'born', datatype: 'date' },
        { column: 'joined', datatype: 'dateTime' },
        { column: 'city', path: 'city' },
      ],
    },
  ],
};

const [customer, product] = [pick(20, 20_000), pick(21, 2000)];

/** Of a row's sixteen triples, the twelve about its customer and its product stand in other rows too. */
const repeating: Workload = {
  rows: 1_000_000,
  columns: {
    sale: 'i',
    total: money(22),
    customer,
    name: `${firstName(customer)} || ' ' || ${lastName(customer)}`,
    email: `'user' || ${customer} || '@example.org'`,
    street: `${pick(23, 300, customer)} || ' High Street'`,
    city: `'City' || ${pick(24, 2000, customer)}`,
    since: day(25, customer),
    product,
    title: `'Product ' || md5(CAST(${product} AS VARCHAR))[:12]`,
    brand: `'Brand' || ${pick(26, 100, product)}`,
    price: money(27, product),
    grams: pick(28, 5000, product),
    colour: oneOf(29, 'red|green|blue|black|white', product),
  },
  entities: [
    {
      path: 'sale',
      column: 'sale',
      className: 'Sale',
      properties: [
        { column: 'total', datatype: 'decimal' },
        { column: 'customer', path: 'customer' },
        { column: 'product', path: 'product' },
      ],
    },
    {
      path: 'customer',
      column: 'customer',
      className: 'Customer',
      repeats: true,
      properties: [
        ...['name', 'email', 'street', 'city'].map((column) => ({ column })),
        { column: 'since', datatype: 'date' },
      ],
    },
    {
      path: 'product',
      column: 'product',
      className: 'Product',
      repeats: true,
      properties: [
        ...['title', 'brand', 'colour'].map((column) => ({ column })),
        { column: 'price', datatype: 'decimal' },
        { column: 'grams', datatype: 'integer' },
      ],
    },
  ],
};

const fields = Array.from({ length: 99 }, (_, at) => ({
  column: `field${at}`,
  isNumber: at % 3 === 0,
  salt: 100 + at,
}));

const wide: Workload = {
  rows: 200_000,
  columns: {
    id: 'i',
    ...Object.fromEntries(
      fields.map(({ column, isNumber, salt }) => [
        column,
        `CASE WHEN ${pick(salt, 2)} = 0 THEN ${isNumber ? '' : "'value ' || "}${pick(salt + 100, 1_000_000)} END`,
      ]),
    ),
  },
  entities: [
    {
      path: 'record',
      column: 'id',
      className: 'Record',
      properties: fields.map(({ column, isNumber }) => ({ column, datatype: isNumber ? 'integer' : undefined })),
    },
  ],
};

const words = 'Zürich,|été|Straße|東京の天気|данные,|"quoted"|mañana|the|graph,|κόσμος|and|naïve|\n|value|of|서울';
const prose = (salt: number, length: number): string =>
  `array_to_string(list_transform(range(${length}), lambda at_word: ${oneOf(salt, words, `i * 1000 + at_word`)}), ' ')`;

const text: Workload = {
  rows: 500_000,
  hasLineBreaksInCells: true,
  columns: {
    id: 'i',
    title: `'Über ' || i || ', ' || ${oneOf(30, 'été|Straße|東京|данные')}`,
    summary: prose(31, 15),
    body: prose(32, 70),
    topic: `${oneOf(33, 'Zürich Süd|São Paulo|東京都|Кино и театр')} || ' ' || ${pick(34, 1000)}`,
  },
  entities: [
    {
      path: 'article',
      column: 'id',
      className: 'Article',
      properties: [{ column: 'title' }, { column: 'summary' }, { column: 'body' }, { column: 'topic', path: 'topic' }],
    },
  ],
};

const binds: Workload = {
  rows: 1_000_000,
  columns: {
    id: 'i',
    given: firstName(),
    family: lastName(),
    email: "'User' || i || '@Example.org'",
    phone: `'+1-555-' || ${pick(40, 1000)} || '-' || ${pick(41, 10_000)}`,
    born: day(42),
    quantity: `1 + ${pick(43, 50)}`,
    price: money(44),
  },
  computed: {
    name: {
      sparql: 'CONCAT(?given, " ", UCASE(?family))',
      sql: "given || ' ' || upper(family)",
      polars: 'col("given") + " " + col("family").str.to_uppercase()',
    },
    initials: {
      sparql: 'CONCAT(SUBSTR(?given, 1, 1), SUBSTR(?family, 1, 1))',
      sql: 'given[:1] || family[:1]',
      polars: 'col("given").str.slice(0, 1) + col("family").str.slice(0, 1)',
    },
    mailbox: { sparql: 'LCASE(?email)', sql: 'lower(email)', polars: 'col("email").str.to_lowercase()' },
    login: {
      sparql: 'STRBEFORE(?email, "@")',
      sql: "split_part(email, '@', 1)",
      polars: 'col("email").str.split("@").list.first()',
    },
    digits: {
      sparql: 'REPLACE(?phone, "[^0-9]", "")',
      sql: "regexp_replace(phone, '[^0-9]', '', 'g')",
      polars: 'col("phone").str.replace_all("[^0-9]", "")',
    },
    letters: { sparql: 'STRLEN(?family)', sql: 'length(family)', polars: 'col("family").str.len_chars()' },
    birthYear: {
      sparql: 'YEAR(xsd:date(?born))',
      sql: 'year(CAST(born AS DATE))',
      polars: 'col("born").str.to_date("%Y-%m-%d").dt.year()',
    },
    total: {
      sparql: 'xsd:integer(?quantity) * xsd:decimal(?price)',
      sql: 'CAST(quantity AS INTEGER) * CAST(price AS DECIMAL(10, 2))',
      polars: 'col("quantity").cast(pl.Int64) * col("price").cast(pl.Float64)',
    },
    size: {
      sparql: 'IF(xsd:integer(?quantity) > 10, "bulk", "retail")',
      sql: "CASE WHEN CAST(quantity AS INTEGER) > 10 THEN 'bulk' ELSE 'retail' END",
      polars: 'pl.when(col("quantity").cast(pl.Int64) > 10).then(pl.lit("bulk")).otherwise(pl.lit("retail"))',
    },
  },
  entities: [
    {
      path: 'person',
      column: 'id',
      className: 'Person',
      properties: [
        ...['name', 'initials', 'mailbox', 'login', 'digits', 'size'].map((column) => ({ column })),
        { column: 'letters', datatype: 'integer' },
        { column: 'birthYear', datatype: 'integer' },
        { column: 'total', datatype: 'decimal' },
      ],
    },
  ],
};

export const workloads: Readonly<Record<string, Workload>> = {
  tiny: { ...typed, rows: 10 },
  typed,
  repeating,
  wide,
  text,
  binds,
};
