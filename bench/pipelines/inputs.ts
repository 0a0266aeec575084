import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { OWL, RDF, RDFS, XSD } from '../../src/rdf/vocabulary.js';
import { generateFile } from '../harness/plain-sql.js';
import { benchFolder } from '../harness/suite.js';

export const ontology = 'http://example.org/ontology/';
const classes = 255;

/**
 * Ten quads about each thing, in one of eight graphs: a class, two texts, a number, a date, three links, and two that
 * vary. One thing in four is owl:sameAs the thing four before it, in chains of eight. One quad in ten is a repeat.
 */
function linesSql(quads: number): string {
  const things = Math.ceil(quads / 10);
  const thing = (number: string): string => `'<http://example.org/resource/thing-' || (${number}) || '>'`;
  const fact = (name: string, object: string): string => `'<${ontology}${name}> ' || ${object}`;
  const link = (name: string): string => fact(name, thing(`hash(n, '${name}') % ${things}`));
  const facts = [
    `'<${RDF}type> <${ontology}Class' || (1 + hash(n) % ${classes}) || '>'`,
    `'<${RDFS}label> "Thing n° ' || n || '"@en'`,
    fact('note', `'"Filed as \\"' || md5(n::VARCHAR)[:12] || '\\" in box ' || n % 977 || '"'`),
    fact('size', `'"' || hash(n, 1) % 100000 || '"^^<${XSD}integer>'`),
    fact('made', `'"' || (DATE '2000-01-01' + (n % 9000)::INTEGER) || '"^^<${XSD}date>'`),
    link('partOf'),
    link('near'),
    link('cites'),
    `CASE WHEN n % 4 = 0 AND n % 32 > 0 THEN '<${OWL}sameAs> ' || ${thing('n - 4')} ELSE ${fact('code', `'"c' || n || '"'`)} END`,
    link('near'),
  ];
  return `SELECT ${thing('n')} || ' ' || CASE i % 10 ${facts.map((sql, at) => `WHEN ${at} THEN ${sql}`).join(' ')} END
    || ' <http://example.org/graph/' || n % 8 || '> .' FROM (SELECT i, i // 10 AS n FROM range(${quads}) AS numbers(i))`;
}

/** N-Quads, grouped by subject or shuffled. The file is kept between runs. */
export function quadsFile(quads: number, order: 'grouped' | 'shuffled'): Promise<string> {
  const select = `${linesSql(quads)}${order === 'shuffled' ? ' ORDER BY hash(i, 2)' : ''}`;
  return generateFile(
    join(benchFolder('pipelines'), `${order}-${quads}.nq`),
    select,
    "FORMAT csv, HEADER false, QUOTE '', ESCAPE ''",
  );
}

/** A tree of classes four deep, with a few domains, ranges and subproperties. */
export function schemaFile(): string {
  const tree = Array.from(
    { length: classes - 1 },
    (_, at) => `:Class${at + 2} rdfs:subClassOf :Class${Math.floor(at / 6) + 1} .`,
  );
  const path = join(benchFolder('pipelines'), 'schema.ttl');
  const axioms =
    ':partOf rdfs:subPropertyOf :related ; rdfs:range :Whole . :made rdfs:domain :Artifact . :cites rdfs:domain :Work ; rdfs:range :Work .';
  writeFileSync(path, [`@prefix : <${ontology}> . @prefix rdfs: <${RDFS}> .`, axioms, ...tree].join('\n'));
  return path;
}
