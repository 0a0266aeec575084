import { distinct, explode, extend, filter, join, limit, pick, project, union, values } from '../../relation/build.js';
import type { Dialect } from '../../relation/dialect.js';
import { inGraph } from '../../relation/quads/quad-relations.js';
import { quad } from '../../relation/quads/quads.js';
import type { Relation } from '../../relation/relation.js';
import { column, expr, type Scalar } from '../../relation/scalar.js';
import { type Flow, held, type Notices, type Workspace } from '../flow.js';
import type { InferStep } from '../pipeline.js';
import { conclude, O, readsObject, S } from './conclude.js';
import { inferLimits, tooLarge } from './infer-limits.js';
import { sum } from './merge.js';
import { axiomsOf, stringType, type Triple, taggedType } from './rdfs-rules.js';
import { tbox } from './tbox.js';
import { isAmong, isLiteral } from './term-tests.js';
import { unappliedAxioms } from './unapplied-axioms.js';

const { s, p, o, g } = quad;

/**
 * The RDFS closure, graph by graph. With the schema fixed, what follows from a quad depends only on its shape: its
 * predicate, and its object's class or datatype. So the rules run once for each shape, and the engine only joins.
 */
export async function infer(
  input: Flow,
  given: Flow | undefined,
  step: InferStep,
  workspace: Workspace & Notices,
): Promise<Flow> {
  const { dialect, hold } = workspace;
  const data = await held(input, workspace);
  const schema = await held(given ?? tbox(data, dialect), workspace);
  const unapplied = await unappliedAxioms(schema, workspace);
  if (unapplied) workspace.notice(unapplied);
  const copied = distinct(inGraph(schema.relation, dialect.text(step.schemaGraph ?? '')));
  const flow = step.schemaGraph === undefined ? data : sum([data, { relation: copied }]);
  const links = filter(schema.relation, expr`NOT ${isLiteral(o, dialect)}`);
  const stated = await distinctRows(links, ['s', 'p', 'o'], 'schemaTriples', workspace);
  const axioms = axiomsOf(stated as unknown as Triple[], step.excluded);

  const predicates = (await distinctRows(flow.relation, ['p'], 'shapes', workspace)).flat();
  const reading = predicates.filter((predicate) => readsObject(predicate, axioms));
  const shaped = extend(flow.relation, { shape: objectShape(reading, dialect) });
  const shapes = await distinctRows(shaped, ['p', 'shape'], 'shapes', workspace);
  const { keys, lists, conclusions } = conclude(shapes, axioms, step.excluded);
  const keyTable = await hold(tableOf(['kp', 'kshape', 'of_s', 'of_o', 'of_both', 'of_none'], keys, dialect));
  const listTable = await hold(tableOf(['id', 'member'], lists, dialect));
  const rules = await hold(tableOf(['number', 'cs', 'cp', 'co'], conclusions, dialect));

  // Most conclusions are about one node, so the nodes are made distinct before the conclusions multiply them.
  const keyed = join('inner', shaped, keyTable, [
    ['p', 'kp'],
    ['shape', 'kshape'],
  ]);
  const premises = (subject: Scalar, object: Scalar, ids: string): Relation =>
    project(filter(keyed, expr`${column(ids)} <> ''`), { s: subject, o: object, g, ids: column(ids) });
  const nodes = await hold(
    distinct(union([premises(s, "''", 'of_s'), premises(o, "''", 'of_o'), premises("''", "''", 'of_none')])),
  );
  const members = join('inner', union([nodes, premises(s, o, 'of_both')]), listTable, [['ids', 'id']]);
  // Held, so that the DISTINCT has all the memory.
  const concluded = await hold(distinct(pick(members, ['s', 'o', 'g', 'member'])));
  const term = (part: Scalar): Scalar =>
    expr`CASE ${part} WHEN '${S}' THEN ${s} WHEN '${O}' THEN ${o} ELSE ${part} END`;
  const terms = { s: term(column('cs')), p: column('cp'), o: term(column('co')), g };
  return sum([
    flow,
    { relation: project(join('inner', concluded, rules, [['member', 'number']]), terms), isHeld: true },
  ]);
}

function objectShape(reading: readonly string[], dialect: Dialect): Scalar {
  const literal = (datatype: string): Scalar => dialect.text(`"${datatype}`);
  const resource = expr`CASE WHEN ${isAmong(p, reading, dialect)} THEN ${o} ELSE '${O}' END`;
  return expr`CASE WHEN NOT ${isLiteral(o, dialect)} THEN ${resource} WHEN ${o} LIKE '%"' THEN ${literal(stringType)}
    WHEN ${o} LIKE '%>' THEN '"' || split_part(${o}, '^^', -1) ELSE ${literal(taggedType)} END`;
}

/** One text that is split, since engines parse a long VALUES slowly. No value holds a space or a line break. */
function tableOf(columns: readonly string[], rows: readonly (readonly string[])[], dialect: Dialect): Relation {
  const text = values(['whole'], [[dialect.text(rows.map((row) => row.join(' ')).join('\n'))]]);
  const line = column('line');
  const lines = filter(explode(text, 'line', dialect.split(column('whole'), '\n')), expr`${line} <> ''`);
  return project(lines, new Map(columns.map((name, at) => [name, expr`split_part(${line}, ' ', ${at + 1})`])));
}

async function distinctRows(
  rows: Relation,
  columns: readonly string[],
  most: keyof typeof inferLimits,
  { query }: Workspace,
): Promise<string[][]> {
  const found = await query(limit(distinct(pick(rows, columns)), inferLimits[most] + 1));
  if (found.length > inferLimits[most]) throw tooLarge(most);
  return found.map((row) => Object.values(row) as string[]);
}
