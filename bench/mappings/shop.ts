import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { generateFile } from '../harness/plain-sql.js';
import { benchFolder } from '../harness/suite.js';

const base = 'http://example.com/';
const prefixes = `@prefix rr: <http://www.w3.org/ns/r2rml#> .
@prefix rml: <http://semweb.mmlab.be/ns/rml#> .
@prefix ql: <http://semweb.mmlab.be/ns/ql#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
@prefix : <${base}> .`;

const pathOf = (name: string): string => join(benchFolder('mappings'), name);

function write(name: string, text: string): string {
  writeFileSync(pathOf(name), text);
  return pathOf(name);
}

const below = (range: number, salt: number): string => `CAST(hash(i, ${salt}) % ${range} AS BIGINT)`;
const placed = `DATE '2015-01-01' + CAST(${below(3000, 1)} AS INTEGER)`;
const amount = `CAST(${below(90_000, 2)} / 100 AS DECIMAL(8, 2))`;

const value = (reference: string, datatype?: string): string =>
  `rml:reference "${reference}"${datatype ? ` ; rr:datatype xsd:${datatype}` : ''}`;
const link = (map: string, child: string, parent: string): string =>
  `rr:parentTriplesMap :${map}Map ; rr:joinCondition [ rr:child "${child}" ; rr:parent "${parent}" ]`;

function triplesMap(name: string, source: string, objects: Readonly<Record<string, string>>, key = 'id'): string {
  const maps = Object.entries(objects).map(
    ([predicate, object]) => `  rr:predicateObjectMap [ rr:predicate :${predicate} ; rr:objectMap [ ${object} ] ] ;`,
  );
  return [
    `:${name}Map a rr:TriplesMap ; rml:logicalSource [ ${source} ] ;`,
    ...maps,
    `  rr:subjectMap [ rr:template "${base}${name}/{${key}}" ; rr:class :${name} ] .`,
  ].join('\n');
}

/** Orders, customers and products. A parent is named by another column than it is joined on, so no join can be skipped. */
export async function joinedFiles(orders: number): Promise<string> {
  const [customers, products] = [Math.ceil(orders / 10), Math.ceil(orders / 100)];
  const source = async (name: string, items: string, rows: number): Promise<string> =>
    `rml:source "${await generateFile(pathOf(`${name}-${orders}.csv`), `SELECT i AS id, ${items} FROM range(${rows}) AS numbers(i)`)}" ; rml:referenceFormulation ql:CSV`;
  const orderItems = `'C' || ${below(customers, 3)} AS customer, 'P' || ${below(products, 4)} AS product, ${placed} AS placed, ${amount} AS amount, 1 + ${below(9, 5)} AS quantity`;
  const maps = [
    triplesMap('Order', await source('orders', orderItems, orders), {
      customer: link('Customer', 'customer', 'code'),
      product: link('Product', 'product', 'sku'),
      placed: value('placed', 'date'),
      amount: value('amount', 'decimal'),
      quantity: value('quantity', 'integer'),
    }),
    triplesMap(
      'Customer',
      await source(
        'customers',
        `'C' || i AS code, 'Customer ' || i AS name, 'City ' || ${below(2000, 6)} AS city`,
        customers,
      ),
      {
        name: value('name'),
        city: value('city'),
      },
    ),
    triplesMap(
      'Product',
      await source('products', `'P' || i AS sku, 'Product ' || i AS title, ${amount} AS price`, products),
      {
        title: value('title'),
        price: value('price', 'decimal'),
      },
    ),
  ];
  return write(`joins-${orders}.rml.ttl`, [prefixes, ...maps].join('\n'));
}

/** Each has a nested object and an array of three objects, and gives 15 triples. */
function orderDocuments(count: number): string {
  const line = (at: number): string => `{'id': 3 * i + ${at}, 'order': i, 'sku': 'P' || ${below(5000, 10 + at)}}`;
  return `SELECT i AS id, ${placed} AS placed, CAST(${amount} AS VARCHAR) AS amount, 'Leave at gate ' || ${below(100, 7)} AS note,
    {'name': 'Customer ' || ${below(50_000, 3)}, 'city': 'City ' || ${below(2000, 6)}} AS customer,
    [${[0, 1, 2].map(line).join(', ')}] AS lines FROM range(${count}) AS numbers(i)`;
}

export const jsonLinesFile = (count: number): Promise<string> =>
  generateFile(pathOf(`orders-${count}.jsonl`), orderDocuments(count), 'FORMAT json');

/** One JSON array, and an RML mapping of it. */
export async function jsonFiles(count: number): Promise<{ readonly json: string; readonly rml: string }> {
  const json = await generateFile(pathOf(`orders-${count}.json`), orderDocuments(count), 'FORMAT json, ARRAY true');
  const source = (iterator: string): string =>
    `rml:source "${json}" ; rml:referenceFormulation ql:JSONPath ; rml:iterator "${iterator}"`;
  const maps = [
    triplesMap('Order', source('$[*]'), {
      placed: value('placed', 'date'),
      amount: value('amount', 'decimal'),
      note: value('note'),
      name: value('customer.name'),
      city: value('customer.city'),
    }),
    triplesMap('Line', source('$[*].lines[*]'), { order: `rr:template "${base}Order/{order}"`, sku: value('sku') }),
  ];
  return { json, rml: write(`json-${count}.rml.ttl`, [prefixes, ...maps].join('\n')) };
}

/** The same graph as the RML mapping gives. */
export const jsonSms = (): string =>
  write(
    'orders.sms',
    `PREFIX : <${base}>
MAPPING FROM JSON {
  { "id": "?id", "placed": "?placed", "amount": "?amount", "note": "?note", "customer": { "name": "?name", "city": "?city" },
    "lines": [ { "id": "?lineId", "sku": "?sku" } ] }
}
TO {
  ?order a :Order ; :placed "?placed"^^xsd:date ; :amount "?amount"^^xsd:decimal ; :note ?note ; :name ?name ; :city ?city .
  ?line a :Line ; :order ?order ; :sku ?sku .
}
WHERE {
  BIND(template("${base}Order/{id}") AS ?order)
  BIND(template("${base}Line/{lineId}") AS ?line)
}`,
  );
