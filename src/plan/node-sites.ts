import { createHash } from 'node:crypto';
import type { ColumnReference, Expression, Mapping, Rule } from '../mapping/mapping.js';
import { termText } from '../rdf/term.js';
import { sourceIdentity } from './source-identity.js';

/** A place in a mapping that makes a blank node for each row, such as `[]`. */
export interface NodeSite {
  /** Follows what its own mapping says, and not how, where or beside what that is written. */
  readonly name: string;
  /** Those that its own mapping reads. They are the record. */
  readonly columns: readonly ColumnReference[];
  /** Another mapping uses it, and tells its rows apart by columns that may not be among those. */
  readonly isJoined: boolean;
}

/** An expression with its variables written out, and with no places or site numbers. */
interface Shape {
  readonly digest: string;
  readonly sites: readonly string[];
}

interface Statements {
  readonly source: string;
  readonly digest: string;
  readonly columns: readonly ColumnReference[];
  readonly subjects: ReadonlySet<string>;
  /** For each site, the rules and the positions in which it stands. */
  readonly uses: ReadonlyMap<string, string[]>;
}

const digestOf = (value: unknown): string => createHash('sha1').update(JSON.stringify(value)).digest('hex');

/** The sites of a document's mappings, by their `site`. Equal ones are numbered, so no two share a name. */
export function nodeSites(mappings: readonly Mapping[]): Map<string, NodeSite> {
  const joins = mappings.flatMap(({ rules }) => rules.flatMap(({ object }) => (object.kind === 'join' ? object : [])));
  const joined = new Set(joins.flatMap(({ subject }) => (subject.kind === 'fresh' ? subject.site : [])));
  const all = mappings.map(statementsOf).sort((left, right) => left.digest.localeCompare(right.digest, 'en'));
  const subjects = new Set(all.flatMap((one) => [...one.subjects]));
  for (const { subjects: own, uses } of all)
    for (const site of uses.keys()) if (!own.has(site) && subjects.has(site)) joined.add(site);
  const sites = new Map<string, NodeSite>();
  const twins = new Map<string, number>();
  for (const { source, digest, columns, subjects: own, uses } of all) {
    for (const [site, positions] of uses) {
      // RML's children repeat the subject of their parent, to which it belongs.
      if (sites.has(site) || (subjects.has(site) && !own.has(site))) continue;
      const shape = digestOf([digest, positions.sort()]);
      const twin = twins.get(source + shape) ?? 0;
      twins.set(source + shape, twin + 1);
      sites.set(site, { name: `${shape} ${twin}`, columns, isJoined: joined.has(site) });
    }
  }
  return sites;
}

function statementsOf({ from, steps, rules }: Mapping): Statements {
  const variables = new Map<string, Shape>();
  const columns: ColumnReference[] = [];
  const combine = (head: unknown, parts: readonly (Expression | string)[] = []): Shape => {
    const shapes = parts.map(shapeOf);
    const sites = [...new Set(shapes.flatMap((shape) => shape.sites))];
    return { digest: digestOf([head, shapes.map((shape) => shape.digest)]), sites };
  };
  const shapeOf = (expression: Expression | string): Shape => {
    if (typeof expression === 'string') return combine(['text', expression]);
    switch (expression.kind) {
      case 'constant':
        return combine(['constant', termText(expression.term)]);
      case 'variable':
        return variables.get(expression.name) ?? combine('unbound');
      case 'column':
        columns.push(expression);
        return combine(['column', expression.name]);
      case 'rowNumber':
        return combine('rowNumber');
      case 'fresh':
        return { ...combine(expression.yields), sites: expression.yields === 'blank' ? [expression.site] : [] };
      case 'template':
        return combine(['template', expression.yields], expression.parts);
      case 'cast':
        return combine(['cast', expression.datatype], [expression.argument]);
      case 'call':
        return combine(['call', expression.name], expression.arguments);
    }
  };
  const termsOf = ({ subject, predicate, object, graph }: Rule): Shape[] => {
    const children = object.kind === 'join' ? object.conditions.map(({ child }) => child) : [];
    const value = object.kind === 'join' ? combine('join', children) : shapeOf(object);
    return [shapeOf(subject), shapeOf(predicate), value, shapeOf(graph ?? '')];
  };

  const statements: Shape[][] = [];
  for (const step of steps) {
    if (step.kind === 'filter') statements.push([combine('true'), shapeOf(step.expression)]);
    else if (step.kind === 'bind') variables.set(step.variable, shapeOf(step.expression));
    else variables.set(step.variable, combine(['unnest', step.separator], [step.text]));
  }
  for (const rule of rules) statements.push(termsOf(rule));

  const uses = new Map<string, string[]>();
  const digests = statements.map((terms) => {
    const digest = digestOf(terms.map((term) => term.digest));
    for (const [position, { sites }] of terms.entries()) {
      for (const site of sites)
        uses.get(site)?.push(`${digest} ${position}`) ?? uses.set(site, [`${digest} ${position}`]);
    }
    return digest;
  });
  const subjects = new Set(statements.flatMap(([subject]) => subject?.sites ?? []));
  return { source: sourceIdentity(from), digest: digestOf(digests.sort()), columns, subjects, uses };
}
