import { type BenchColumn, type BenchTable, datatypes } from './schemas.js';

const prefixes = `@prefix rr: <http://www.w3.org/ns/r2rml#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
@prefix ex: <http://example.com/> .`;

/** Datatypes are spelled out, since Morph-KGC would otherwise write plain strings. */
function objectMap({ name, type, parent }: BenchColumn): string {
  if (parent) return `rr:parentTriplesMap ex:${parent}_map ; rr:joinCondition [ rr:child "${name}" ; rr:parent "id" ]`;
  return `rr:column "${name}"${datatypes[type] ? ` ; rr:datatype xsd:${datatypes[type]}` : ''}`;
}

function triplesMap({ name, key, columns }: BenchTable): string {
  const template = `http://example.com/${name}/${key.map((column) => `{${column}}`).join('/')}`;
  const properties = columns
    .filter((column) => column.name !== 'id')
    .map(
      (column) => `rr:predicateObjectMap [ rr:predicate ex:${column.name} ; rr:objectMap [ ${objectMap(column)} ] ]`,
    );
  const head = [
    `ex:${name}_map a rr:TriplesMap ; rr:logicalTable [ rr:tableName "${name}" ]`,
    `rr:subjectMap [ rr:template "${template}" ; rr:class ex:${name} ]`,
  ];
  return `${[...head, ...properties].join(' ;\n  ')} .`;
}

/** The one mapping that every contender runs. */
export const r2rmlMapping = (tables: readonly BenchTable[]): string => [prefixes, ...tables.map(triplesMap)].join('\n');
