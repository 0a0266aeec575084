import { QuadrilleError } from '../../errors/quadrille-error.js';
import { unionAll } from '../../relation/conditions.js';
import type { Dialect, Sql } from '../../relation/dialect.js';
import { type Flow, held, type Notices, quadsFrom, selectOf, type Workspace } from '../flow.js';
import type { InferStep } from '../pipeline.js';
import { sum } from './merge.js';
import {
  type Axioms,
  axiomsOf,
  closure,
  stringType,
  subClassOf,
  subPropertyOf,
  type Triple,
  taggedType,
  type,
} from './rdfs-rules.js';
import { tbox } from './tbox.js';
import { isAmong, isLiteral } from './term-tests.js';
import { unappliedAxioms } from './unapplied-axioms.js';

/** These are worked out on the client, in memory. */
const inferLimits = { schemaTriples: 500_000, shapes: 200_000, conclusions: 5_000_000 };

/** Stand for a quad's own subject and object. */
const [S, O] = ['S', 'O'];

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
  const { dialect, holdSelect: hold } = workspace;
  const data = await held(input, workspace);
  const schema = await held(given ?? tbox(data, dialect), workspace);
  const unapplied = await unappliedAxioms(schema, workspace);
  if (unapplied) workspace.notice(unapplied);
  const copied = `SELECT DISTINCT s, p, o, ${dialect.text(step.schemaGraph ?? '')} AS g FROM (${selectOf(schema, workspace)}) AS quads`;
  const flow = step.schemaGraph === undefined ? data : sum([data, { relation: quadsFrom(copied) }]);
  const stated = await atMost(
    'schemaTriples',
    `SELECT DISTINCT s, p, o FROM (${selectOf(schema, workspace)}) AS quads WHERE NOT ${isLiteral('o', dialect)}`,
    workspace,
  );
  const axioms = axiomsOf(stated as unknown as Triple[], step.excluded);

  const predicates = (
    await atMost('shapes', `SELECT DISTINCT p FROM (${selectOf(flow, workspace)}) AS quads`, workspace)
  ).flat();
  const shaped = `SELECT *, ${objectShape(
    predicates.filter((p) => readsObject(p, axioms)),
    dialect,
  )} AS shape FROM (${selectOf(flow, workspace)}) AS quads`;
  const shapes = await atMost('shapes', `SELECT DISTINCT p, shape FROM (${shaped}) AS shaped`, workspace);
  const { keys, lists, conclusions } = conclude(shapes, axioms, step.excluded);
  const keyTable = await hold(tableOf(['kp', 'kshape', 'of_s', 'of_o', 'of_both', 'of_none'], keys, dialect));
  const listTable = await hold(tableOf(['id', 'member'], lists, dialect));
  const rules = await hold(tableOf(['number', 'cs', 'cp', 'co'], conclusions, dialect));

  // Most conclusions are about one node, so the nodes are made distinct before the conclusions multiply them.
  const keyed = `(${shaped}) AS shaped JOIN ${keyTable} AS shapes ON p = kp AND shape = kshape`;
  const premises = (s: Sql, o: Sql, ids: Sql): Sql =>
    `SELECT ${s} AS s, ${o} AS o, g, ${ids} AS ids FROM ${keyed} WHERE ${ids} <> ''`;
  const nodes = await hold(
    `SELECT DISTINCT * FROM (${unionAll([premises('s', "''", 'of_s'), premises('o', "''", 'of_o'), premises("''", "''", 'of_none')])}) AS nodes`,
  );
  const term = (column: Sql): Sql => `CASE ${column} WHEN '${S}' THEN s WHEN '${O}' THEN o ELSE ${column} END`;
  const both = unionAll([`SELECT s, o, g, ids FROM ${nodes} AS nodes`, premises('s', 'o', 'of_both')]);
  // Held, so that the DISTINCT has all the memory.
  const concluded = await hold(
    `SELECT DISTINCT s, o, g, member FROM (${both}) AS premises JOIN ${listTable} AS lists ON id = ids`,
  );
  const select = `SELECT ${term('cs')} AS s, cp AS p, ${term('co')} AS o, g FROM ${concluded} AS concluded JOIN ${rules} AS rules ON number = member`;
  return sum([flow, { relation: quadsFrom(select), isHeld: true }]);
}

/** Whether the rules look at which resource this predicate's object is. */
function readsObject(predicate: string, axioms: Axioms): boolean {
  const above = new Set([predicate]);
  for (const one of above) for (const next of axioms(subPropertyOf, one)) above.add(next);
  return [type, subClassOf, subPropertyOf].some((special) => above.has(special));
}

function objectShape(reading: readonly string[], dialect: Dialect): Sql {
  const literal = (datatype: string): Sql => dialect.text(`"${datatype}`);
  return `CASE WHEN NOT ${isLiteral('o', dialect)} THEN CASE WHEN ${isAmong('p', reading, dialect)} THEN o ELSE '${O}' END
    WHEN o LIKE '%"' THEN ${literal(stringType)} WHEN o LIKE '%>' THEN '"' || split_part(o, '^^', -1) ELSE ${literal(taggedType)} END`;
}

/** For each shape, the ids of its lists (about its subject, its object, both and neither) of numbered conclusions. */
function conclude(
  shapes: readonly string[][],
  axioms: Axioms,
  excluded: readonly string[],
): Record<'keys' | 'lists' | 'conclusions', string[][]> {
  const ids = new Map<string, string>([['', '']]);
  const numbers = new Map<string, string>();
  const lists: string[][] = [];
  const idOf = (triples: readonly string[][]): string => {
    const key = triples
      .map((triple) => triple.join(' '))
      .sort()
      .join('\n');
    if (!ids.has(key)) {
      const id = String(ids.size);
      ids.set(key, id);
      for (const triple of triples.map((terms) => terms.join(' '))) {
        if (!numbers.has(triple)) numbers.set(triple, String(numbers.size));
        lists.push([id, numbers.get(triple) as string]);
      }
      if (lists.length > inferLimits.conclusions) throw tooLarge('conclusions');
    }
    return ids.get(key) as string;
  };
  const keys = shapes.map(([p = '', shape = '']) => {
    const about: string[][][] = [[], [], [], []];
    for (const [s, predicate, object] of closure([[S, p, shape]], axioms, excluded).slice(1)) {
      if (!predicate.startsWith('<')) continue;
      const triple = [s, predicate, object.startsWith('"') ? O : object];
      const [hasS, hasO] = [triple.includes(S), triple.includes(O)];
      // A list about the object alone is applied to it as if it were a subject, so equal lists are shared.
      if (hasO && !hasS) about[1]?.push(triple.map((part) => (part === O ? S : part)));
      else about[hasO ? 2 : hasS ? 0 : 3]?.push(triple);
    }
    return [p, shape, ...about.map(idOf)];
  });
  return { keys, lists, conclusions: [...numbers].map(([triple, number]) => [number, triple]) };
}

/** One text that is split, since engines parse a long VALUES slowly. No value holds a space or a line break. */
function tableOf(columns: readonly string[], rows: readonly (readonly string[])[], dialect: Dialect): Sql {
  const lines = dialect.split(dialect.text(rows.map((row) => row.join(' ')).join('\n')), '\n');
  const items = columns.map((column, at) => `split_part(line, ' ', ${at + 1}) AS ${column}`);
  return `SELECT ${items.join(', ')} FROM (SELECT ${dialect.explode(lines)} AS line) AS lines WHERE line <> ''`;
}

async function atMost(limit: keyof typeof inferLimits, select: Sql, { query }: Workspace): Promise<string[][]> {
  const rows = await query(`${select} LIMIT ${inferLimits[limit] + 1}`);
  if (rows.length > inferLimits[limit]) throw tooLarge(limit);
  return rows.map((row) => Object.values(row) as string[]);
}

function tooLarge(limit: keyof typeof inferLimits): QuadrilleError {
  const what = {
    schemaTriples: 'triples in its schema',
    shapes: 'classes and properties in use',
    conclusions: 'superclasses and other conclusions, summed over the classes and properties in use',
  }[limit];
  return new QuadrilleError('too-large', `@infer takes at most ${inferLimits[limit]} ${what}.`, {
    hint: 'Give it a schema with only the axioms that you need, or leave rules out with -e.',
  });
}
