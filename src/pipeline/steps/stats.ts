import { XSD } from '../../rdf/vocabulary.js';
import { distinct } from '../../relation/build.js';
import { countWhere, unionAll } from '../../relation/conditions.js';
import type { Sql } from '../../relation/dialect.js';
import { inGraph } from '../../relation/quads/quad-selects.js';
import { type Flow, held, quadsFrom, selectOf, type Workspace } from '../flow.js';
import type { Step } from '../pipeline.js';
import { rdf, VOID } from '../vocabulary.js';
import { startsWith } from './term-tests.js';

/** Exact VoID counts of the distinct triples of all graphs together, with a partition for each class and property. */
export async function stats(
  input: Flow,
  { namespace, threshold }: Step & { kind: 'stats' },
  workspace: Workspace,
): Promise<Flow> {
  const { dialect, holdSelect: hold } = workspace;
  const { text } = dialect;
  const triples = selectOf(await held({ relation: distinct(inGraph(input.relation, "''")) }, workspace), workspace);
  // One grouping a statement, so that each has all the memory.
  const grouped = (columns: Sql, where: Sql = 'true'): Sql =>
    `(SELECT ${columns}, count(*) AS n FROM (${triples}) AS triples WHERE ${where} GROUP BY ${columns}) AS grouped`;
  const subjects = await hold(
    `SELECT count(*) AS n, ${countWhere(startsWith('s', '<', dialect))} AS iris FROM ${grouped('s')}`,
  );
  const objects = await hold(`SELECT count(*) AS n FROM ${grouped('o')}`);
  const subjectsOf = await hold(
    `SELECT p, count(*) AS n, CAST(sum(n) AS BIGINT) AS triples FROM ${grouped('p, s')} GROUP BY p`,
  );
  const objectsOf = await hold(`SELECT p, count(*) AS n FROM ${grouped('p, o')} GROUP BY p`);
  const classes = await hold(`SELECT * FROM ${grouped('o', `p = ${text(rdf('type'))}`)}`);

  const dataset = text(`<${namespace}dataset>`);
  const voidTerm = (name: string): Sql => text(`<${VOID}${name}>`);
  const integer = (count: Sql): Sql =>
    `'"' || CAST(coalesce(${count}, 0) AS ${dialect.textType}) || ${text(`"^^<${XSD}integer>`)}`;
  const describe = (from: Sql, subject: Sql, facts: Readonly<Record<string, Sql>>, link?: string): Sql => {
    const rows = [
      [subject, text(rdf('type')), voidTerm('Dataset')],
      ...Object.entries(facts).map(([name, value]) => [subject, voidTerm(name), value]),
      ...(link ? [[dataset, voidTerm(link), subject]] : []),
    ];
    return `SELECT s, p, o, '' AS g FROM (SELECT ${dialect.stack(['s', 'p', 'o'], rows)} FROM (${from}) AS counts) AS facts`;
  };
  const partition = (kind: string): Sql => `${text(`<${namespace}${kind}-`)} || md5(term) || '>'`;
  const totals = `SELECT subjects.n AS subjects, iris, objects.n AS objects, triples, properties, classes
    FROM ${subjects} AS subjects CROSS JOIN ${objects} AS objects
    CROSS JOIN (SELECT sum(triples) AS triples, count(*) AS properties FROM ${subjectsOf} AS counted) AS properties
    CROSS JOIN (SELECT count(*) AS classes FROM ${classes} AS counted) AS classes`;
  const byProperty = `SELECT subjects.p AS term, triples, subjects.n AS subjects, objects.n AS objects
    FROM ${subjectsOf} AS subjects JOIN ${objectsOf} AS objects ON subjects.p = objects.p WHERE triples >= ${threshold}`;
  const byClass = `SELECT o AS term, n FROM ${classes} AS classes WHERE n >= ${threshold}`;
  const sizes = {
    triples: integer('triples'),
    distinctSubjects: integer('subjects'),
    distinctObjects: integer('objects'),
  };
  const select = unionAll([
    describe(totals, dataset, {
      ...sizes,
      entities: integer('iris'),
      classes: integer('classes'),
      properties: integer('properties'),
    }),
    describe(byProperty, partition('property'), { property: 'term', ...sizes }, 'propertyPartition'),
    describe(byClass, partition('class'), { class: 'term', entities: integer('n') }, 'classPartition'),
  ]);
  return { relation: quadsFrom(select), isSet: true, isHeld: true };
}
