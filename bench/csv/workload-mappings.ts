import { XSD } from '../../src/rdf/vocabulary.js';
import { base, type Entity, type Node, type Property, type Workload } from './workload.js';

const template = ({ path, column }: Node): string => `${base}${path}/{${column}}`;

export function smsMapping({ entities, computed = {} }: Workload): string {
  const binds = new Map<string, string>();
  const bound = (variable: string, expression: string): string => {
    binds.set(variable, `  BIND(${expression} AS ?${variable})`);
    return `?${variable}`;
  };
  const node = (one: Node): string => bound(`${one.path}Iri`, `template("${template(one)}")`);
  const object = ({ column, path, datatype }: Property): string => {
    if (computed[column]) return bound(column, computed[column].sparql);
    if (path) return node({ path, column });
    return datatype ? bound(`${column}Value`, `xsd:${datatype}(?${column})`) : `?${column}`;
  };
  const triples = entities.map(
    (entity) =>
      `  ${node(entity)} a :${entity.className}${entity.properties.map((one) => ` ;\n    :${one.column} ${object(one)}`).join('')} .`,
  );
  return `PREFIX : <${base}>\nMAPPING\nFROM CSV\nTO {\n${triples.join('\n')}\n}\nWHERE {\n${[...binds.values()].join('\n')}\n}\n`;
}

/** Computed values come from a view, which Morph-KGC runs on DuckDB: its fastest way to them. */
export function rmlMapping({ entities, computed }: Workload, csv: string): string {
  const items = Object.entries(computed ?? {}).map(([name, { sql }]) => `CAST(${sql} AS VARCHAR) AS ${name}`);
  const source = computed
    ? `rml:query """SELECT id, ${items.join(', ')} FROM '${csv}'"""`
    : `rml:source "${csv}" ; rml:referenceFormulation ql:CSV`;
  const object = ({ column, path, datatype }: Property): string =>
    path
      ? `rr:template "${template({ path, column })}"`
      : `rml:reference "${column}"${datatype ? ` ; rr:datatype <${XSD}${datatype}>` : ''}`;
  const triplesMap = (entity: Entity): string[] => [
    `:${entity.path}Map a rr:TriplesMap ; rml:logicalSource [ ${source} ] ;`,
    ...entity.properties.map(
      (one) => `  rr:predicateObjectMap [ rr:predicate :${one.column} ; rr:objectMap [ ${object(one)} ] ] ;`,
    ),
    `  rr:subjectMap [ rr:template "${template(entity)}" ; rr:class :${entity.className} ] .`,
  ];
  return [
    '@prefix rr: <http://www.w3.org/ns/r2rml#> .',
    '@prefix rml: <http://semweb.mmlab.be/ns/rml#> .',
    '@prefix ql: <http://semweb.mmlab.be/ns/ql#> .',
    `@prefix : <${base}> .`,
    ...entities.flatMap(triplesMap),
  ].join('\n');
}

/** maplib takes no Polars decimals, so it writes doubles in their place. */
const polarsTypes = {
  integer: 'Int64',
  decimal: 'Float64',
  double: 'Float64',
  boolean: 'Boolean',
  date: 'Date',
  dateTime: 'Datetime',
} as const;

/** maplib has no IRI templates, so Polars joins the parts, and percent-encodes only spaces. */
export function maplibScript({ columns, entities, computed = {} }: Workload): string {
  const types = entities
    .flatMap(({ properties }) => properties)
    .flatMap(({ column, datatype }) =>
      datatype && column in columns ? [`"${column}": pl.${polarsTypes[datatype]}`] : [],
    );
  const node = ({ path, column }: Node): string =>
    `"${base}${path}/" + col("${column}").str.replace_all(" ", "%20", literal=True)`;
  const value = ({ column, path }: Property): string =>
    computed[column]?.polars ?? (path ? node({ path, column }) : `col("${column}")`);
  const map = (entity: Entity): string => {
    const { path, className, properties } = entity;
    const parameters = properties.map((one) => `? ${one.path ? 'ottr:IRI ' : ''}?${one.column}`);
    const triples = properties.map(({ column }) => `ottr:Triple(?subject, ex:${column}, ?${column})`);
    return `model.add_template("""@prefix ex: <${base}> .
ex:${path} [ottr:IRI ?subject, ${parameters.join(', ')}] :: { ottr:Triple(?subject, rdf:type, ex:${className}), ${triples.join(', ')} } .""")
model.map("${base}${path}", rows.select(subject=${node(entity)}, ${properties.map((one) => `${one.column}=${value(one)}`).join(', ')})${entity.repeats ? '.unique()' : ''})`;
  };
  return `import sys
import polars as pl
from maplib import Model
from polars import col

rows = pl.read_csv(sys.argv[1], infer_schema=False, schema_overrides={${types.join(', ')}})
model = Model()
${entities.map(map).join('\n')}
model.write(sys.argv[2], format="ntriples")
`;
}
