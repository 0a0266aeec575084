import { base, type Entity, type Property, type Workload } from '../csv/workload.js';
import { workloadFiles } from '../csv/workload-files.js';
import { rmlMapping } from '../csv/workload-mappings.js';
import { workloads } from '../csv/workloads.js';

const typed = workloads.typed as Workload;
const person = typed.entities[0] as Entity;

const block = (subject: string, object: (property: Property) => string): string =>
  `${subject} a :${person.className} ; ${person.properties.map((one) => `:${one.column} ${object(one)}`).join(' ; ')} .`;

const iri = ({ path, column }: Pick<Property, 'path' | 'column'>): string => `${base}${path}/{${column}}`;

/** The arguments that import the typed CSV workload in each language. No value is cast, since only SMS2 can do that. */
export async function languageArguments(rows: number): Promise<Record<string, readonly string[]>> {
  const { csv, write } = await workloadFiles('typed', rows);
  const sms1 = block(`<${iri(person)}>`, (one) =>
    one.path ? `<${iri(one)}>` : `"{${one.column}}"${one.datatype ? `^^xsd:${one.datatype}` : ''}`,
  );
  const to = block(`?${person.column}`, ({ column, datatype }) =>
    datatype ? `"?${column}"^^xsd:${datatype}` : `?${column}`,
  );
  const binds = [person, ...person.properties]
    .filter(({ path }) => path)
    .map((one) => `BIND(template("${iri(one)}") AS ?${one.column})`);
  return {
    SMS2: [write('typed.sms', `PREFIX : <${base}>\nMAPPING FROM CSV TO { ${to} } WHERE { ${binds.join(' ')} }`), csv],
    SMS1: [write('sms1.ttl', `PREFIX : <${base}>\n${sms1}`), csv],
    RML: [write('rml.ttl', rmlMapping(typed, csv))],
  };
}
