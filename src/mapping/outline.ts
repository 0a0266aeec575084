import { termText } from '../rdf/term.js';
import { RDF } from '../rdf/vocabulary.js';
import type { Expression, Mapping } from './mapping.js';

/** Text that is known, or undefined for a value of the row. */
type Piece = string | undefined;

/** Past this, the end of an IRI counts as a value, so that BINDs which double one another stay cheap. */
const mostPieces = 64;

function piecesOf(expression: Expression, variables: ReadonlyMap<string, readonly Piece[]>): readonly Piece[] {
  const joined = (parts: readonly (string | Expression)[]): Piece[] => {
    const pieces = parts.flatMap((part) => (typeof part === 'string' ? [part] : piecesOf(part, variables)));
    return pieces.length > mostPieces ? [...pieces.slice(0, mostPieces), undefined] : pieces;
  };
  switch (expression.kind) {
    case 'constant':
      return [expression.term.value];
    case 'variable':
      return variables.get(expression.name) ?? [undefined];
    case 'template':
      return joined(expression.parts.map((part) => (typeof part === 'string' ? part : { kind: 'rowNumber' })));
    case 'call':
      return ['IRI', 'URI', 'STR', 'CONCAT'].includes(expression.name) ? joined(expression.arguments) : [undefined];
    default:
      return [undefined];
  }
}

function constantParts(pieces: readonly Piece[]): string[] {
  const parts = [''];
  for (const piece of pieces) {
    if (piece === undefined) parts.push('');
    else parts[parts.length - 1] += piece;
  }
  return parts;
}

/** What stays of mappings when their layout, their variables and their casts change. */
export function outlineOf(mappings: readonly Mapping[]): {
  graphs: string[][];
  subjects: string[][];
  vocabulary: string[];
  /** Absent if any comes from the row. */
  predicates?: string[];
} {
  const distinct = <Item>(items: readonly Item[]): Item[] => [
    ...new Map(items.map((item) => [JSON.stringify(item), item])).values(),
  ];
  const rules = mappings.flatMap(({ steps, rules }) => {
    const variables = new Map<string, readonly Piece[]>();
    for (const step of steps) {
      if (step.kind === 'filter') continue;
      variables.set(step.variable, step.kind === 'bind' ? piecesOf(step.expression, variables) : [undefined]);
    }
    const shapeOf = (expression: Expression): string[] => constantParts(piecesOf(expression, variables));
    return rules.map(({ subject, predicate, object, graph }) => {
      const verb = predicate.kind === 'constant' ? termText(predicate.term) : undefined;
      const word = verb === `<${RDF}type>` && object.kind === 'constant' ? termText(object.term) : verb;
      return { subject: shapeOf(subject), graph: graph && shapeOf(graph), verb, word };
    });
  });
  const graphs = distinct(rules.flatMap(({ graph }) => (graph ? [graph] : [])));
  const verbs = distinct(rules.filter(({ graph }) => graph).map(({ verb }) => verb));
  // Two teams may well share a constant graph, such as one of metadata.
  const dataNamed = graphs.filter((parts) => parts.length > 1);
  return {
    graphs: dataNamed.length > 0 ? dataNamed : graphs,
    subjects: distinct(rules.map(({ subject }) => subject)),
    vocabulary: distinct(rules.flatMap(({ word }) => word ?? [])),
    predicates: verbs.every((verb) => verb !== undefined) ? verbs : undefined,
  };
}
