import { XSD } from '../../rdf/vocabulary.js';
import { counted, distinct, extend, filter, group, join, pick, project, stack, union } from '../../relation/build.js';
import { countWhere } from '../../relation/conditions.js';
import { quad } from '../../relation/quads/quads.js';
import type { Relation } from '../../relation/relation.js';
import { column, expr, type Scalar } from '../../relation/scalar.js';
import type { Flow, Workspace } from '../flow.js';
import type { Step } from '../pipeline.js';
import { rdf, VOID } from '../vocabulary.js';
import { startsWith } from './term-tests.js';

/** Exact VoID counts of the distinct triples of all graphs together, with a partition for each class and property. */
export async function stats(
  input: Flow,
  { namespace, threshold }: Step & { kind: 'stats' },
  workspace: Workspace,
): Promise<Flow> {
  const { dialect, hold } = workspace;
  const { text } = dialect;
  const triples = await hold(distinct(pick(input.relation, ['s', 'p', 'o'])));
  // One grouping a statement, so that each has all the memory.
  const grouped = (by: readonly string[], rows = triples): Relation => group(rows, by, { n: 'count(*)' });
  const iris = countWhere(startsWith(quad.s, '<', dialect));
  const subjects = await hold(group(grouped(['s']), [], { subjects: 'count(*)', iris }));
  const objects = await hold(counted(grouped(['o']), 'objects'));
  const subjectsOf = await hold(
    group(
      grouped(['p', 's']),
      { term: quad.p },
      { subjects: 'count(*)', triples: expr`CAST(sum(${column('n')}) AS BIGINT)` },
    ),
  );
  const objectsOf = await hold(group(grouped(['p', 'o']), ['p'], { objects: 'count(*)' }));
  const types = filter(triples, expr`${quad.p} = ${text(rdf('type'))}`);
  const classes = await hold(project(grouped(['o'], types), { term: quad.o, entities: column('n') }));

  const dataset = text(`<${namespace}dataset>`);
  const voidTerm = (name: string): Scalar => text(`<${VOID}${name}>`);
  const integer = (count: string): Scalar =>
    expr`'"' || CAST(coalesce(${column(count)}, 0) AS ${dialect.textType}) || ${text(`"^^<${XSD}integer>`)}`;
  const describe = (counts: Relation, subject: Scalar, facts: Record<string, Scalar>, link?: string): Relation => {
    const rows = [
      [subject, text(rdf('type')), voidTerm('Dataset')],
      ...Object.entries(facts).map(([name, value]) => [subject, voidTerm(name), value]),
      ...(link ? [[dataset, voidTerm(link), subject]] : []),
    ];
    return extend(stack(counts, ['s', 'p', 'o'], rows), { g: "''" });
  };
  const term = column('term');
  const partition = (kind: string): Scalar => expr`${text(`<${namespace}${kind}-`)} || md5(${term}) || '>'`;
  const large = (counts: Relation, size: string): Relation => filter(counts, expr`${column(size)} >= ${threshold}`);
  const properties = group(subjectsOf, [], { triples: expr`sum(${column('triples')})`, properties: 'count(*)' });
  const totals = [subjects, objects, properties, counted(classes, 'classes')].reduce((left, right) =>
    join('inner', left, right, []),
  );
  const byProperty = large(join('inner', subjectsOf, objectsOf, [['term', 'p']]), 'triples');
  const sizes = {
    triples: integer('triples'),
    distinctSubjects: integer('subjects'),
    distinctObjects: integer('objects'),
  };
  const relation = union([
    describe(totals, dataset, {
      ...sizes,
      entities: integer('iris'),
      classes: integer('classes'),
      properties: integer('properties'),
    }),
    describe(byProperty, partition('property'), { property: term, ...sizes }, 'propertyPartition'),
    describe(
      large(classes, 'entities'),
      partition('class'),
      { class: term, entities: integer('entities') },
      'classPartition',
    ),
  ]);
  return { relation, isSet: true, isHeld: true };
}
