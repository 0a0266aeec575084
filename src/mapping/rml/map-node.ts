import type { Term } from 'n3';
import { nearestName } from '../../errors/nearest-name.js';
import type { Place } from '../../errors/quadrille-error.js';
import { invalidMapping, unsupported } from '../mapping-errors.js';

/** R2RML and both RML vocabularies use the same local names, so a property is known by that alone. */
const namespaces: readonly (readonly [namespace: string, prefix: string])[] = [
  ['http://www.w3.org/ns/r2rml#', 'rr'],
  ['http://w3id.org/rml/', 'rml'],
  ['http://semweb.mmlab.be/ns/rml#', 'rml'],
  ['http://semweb.mmlab.be/ns/ql#', 'ql'],
  ['http://semweb.mmlab.be/ns/fnml#', 'fnml'],
  ['http://semweb.mmlab.be/ns/rml-target#', 'rmlt'],
  ['http://www.w3.org/ns/csvw#', 'csvw'],
  ['http://www.wiwiss.fu-berlin.de/suhl/bizer/D2RQ/0.1#', 'd2rq'],
];

const functions = 'Compute the value in a SQL query, or with BIND in an SMS2 mapping.';
const refusals = new Map<string, readonly [feature: string, hint: string]>([
  ['functionExecution', ['RML functions', functions]],
  ['functionValue', ['RML functions', functions]],
  ['execution', ['RML functions', functions]],
  ['gather', ['RML collections', 'SMS2 can write a list of fixed length as ( ?a ?b ).']],
  ['quotedTriplesMap', ['RML-star', 'SMS2 has edge properties.']],
  ['NonAssertedTriplesMap', ['RML-star', 'SMS2 has edge properties.']],
  ['logicalTarget', ['RML targets', 'Remove it, and name the target on the command line.']],
  ['viewOn', ['RML logical views', 'Use a SQL query, or FROM JSON in an SMS2 mapping.']],
]);

interface Name {
  readonly local: string;
  /** With its usual prefix, as in `rr:template`. */
  readonly written: string;
}

/** Undefined outside the mapping vocabularies. */
export function vocabularyName(iri: string): Name | undefined {
  const [namespace, prefix] = namespaces.find(([candidate]) => iri.startsWith(candidate)) ?? [];
  if (namespace === undefined) return undefined;
  const local = iri.slice(namespace.length);
  return { local, written: `${prefix}:${local}` };
}

/** Refuses a property or class of an RML module that we do not have. */
export function refuseModules({ local, written }: Name, place: Place): void {
  const [feature, hint] = refusals.get(local) ?? [];
  if (feature && hint) unsupported(`${written} (${feature})`, place, hint);
}

/** One value of a property. */
export interface Statement extends Name {
  readonly term: Term;
  /** The value's own properties. */
  readonly node: MapNode;
  readonly place: Place;
}

/** A resource of the mapping graph, with its properties in the mapping vocabularies. */
export class MapNode {
  private readonly statements = new Map<string, Statement>();
  private readonly byName = new Map<string, Statement[]>();

  constructor(
    readonly term: Term,
    readonly place: Place,
    /** Unique in its document. */
    readonly position: number,
  ) {}

  add(statement: Statement): void {
    const key = `${statement.local} ${statement.term.id}`;
    if (this.statements.has(key)) return;
    this.statements.set(key, statement);
    const others = this.byName.get(statement.local);
    if (others) others.push(statement);
    else this.byName.set(statement.local, [statement]);
  }

  /** Refuses every other property, so that none is ignored for being misspelt, misplaced or unsupported. */
  allow(role: string, names: readonly string[]): void {
    for (const [name, [first]] of this.byName) {
      if (names.includes(name)) continue;
      const { written, place } = first as Statement;
      unsupported(
        `${written} on ${role}`,
        place,
        `Did you mean ${nearestName(name, names)}? It takes ${names.join(', ')}.`,
      );
    }
  }

  all(...names: string[]): Statement[] {
    return names.flatMap((name) => this.byName.get(name) ?? []);
  }

  optional(...names: string[]): Statement | undefined {
    const [first, second] = this.all(...names);
    if (first && second) {
      const what =
        first.written === second.written ? `a second ${second.written}` : `both ${first.written} and ${second.written}`;
      invalidMapping(`This resource has ${what}.`, second.place, 'Keep one of them.');
    }
    return first;
  }

  required(role: string, ...names: string[]): Statement {
    return (
      this.optional(...names) ?? invalidMapping(`This ${role} has no ${names.join(' or ')}.`, this.place, 'Add one.')
    );
  }
}

export function stringOf({ term, written, place }: Statement): string {
  return term.termType === 'Literal'
    ? term.value
    : invalidMapping(`${written} takes a string.`, place, 'Write it in quotes.');
}

/** The local name of a value such as `rr:Literal` or `ql:CSV`. */
export const keywordOf = ({ term }: Statement): string => vocabularyName(term.value)?.local ?? term.value;
