import { termText } from '../rdf/term.js';
import { RDF } from '../rdf/vocabulary.js';
import type { Expression, Join, Mapping } from './mapping.js';

/** Text that is known, or a value of the row. */
type Piece = string | { readonly isEncoded: boolean };

/** The IRIs that an expression can give. */
export type Shape = readonly Piece[];

/** What stays of mappings when their layout, their variables and their casts change. */
export interface Outline {
  /** Of each IRI that names a graph or a subject: its constant parts, between which come the row's values. */
  readonly graphs: readonly (readonly string[])[];
  readonly subjects: readonly (readonly string[])[];
  /** The constant predicates and classes, as terms. */
  readonly vocabulary: readonly string[];
  readonly classes: readonly string[];
  /** Of the graphs. */
  readonly shapes: readonly Shape[];
  /** What those graphs are given. Absent if a predicate comes from the row, as `classes` is if a class does. */
  readonly content?: { readonly predicates: readonly string[]; readonly classes?: readonly string[] };
}

const anyText: Piece = { isEncoded: false };
const encodedCharacter = /[\w.~%\u0080-\uffff-]/;

/** Past this, the end of an IRI counts as a value, so that BINDs which double one another stay cheap. */
const mostPieces = 64;

function piecesOf(expression: Expression, variables: ReadonlyMap<string, Shape>, percentEncode: boolean): Shape {
  const bounded = (pieces: Shape): Shape =>
    pieces.length > mostPieces ? [...pieces.slice(0, mostPieces), anyText] : pieces;
  switch (expression.kind) {
    case 'constant':
      return [expression.term.value];
    case 'variable':
      return variables.get(expression.name) ?? [anyText];
    case 'template': {
      const isEncoded = percentEncode && expression.yields === 'iri';
      return bounded(expression.parts.map((part) => (typeof part === 'string' ? part : { isEncoded })));
    }
    case 'call':
      return ['IRI', 'URI', 'STR', 'CONCAT'].includes(expression.name)
        ? bounded(expression.arguments.flatMap((part) => piecesOf(part, variables, percentEncode)))
        : [{ isEncoded: expression.name === 'ENCODE_FOR_URI' }];
    default:
      return [anyText];
  }
}

function constantParts(shape: Shape): string[] {
  const parts = [''];
  for (const piece of shape) {
    if (typeof piece === 'string') parts[parts.length - 1] += piece;
    else parts.push('');
  }
  return parts;
}

/** Tracks every place that the pieces so far can end at, since a regular expression would backtrack. */
export function fitsShape(iri: string, shape: Shape): boolean {
  const isAbsolute = /^[a-z][a-z\d+.-]*:/i.test(constantParts(shape)[0] ?? '');
  let ends = new Set([0]);
  for (const piece of isAbsolute ? shape : [anyText, ...shape]) {
    if (typeof piece === 'string') {
      ends = new Set([...ends].filter((at) => iri.startsWith(piece, at)).map((at) => at + piece.length));
    } else {
      for (const at of ends) {
        if (at < iri.length && (!piece.isEncoded || encodedCharacter.test(iri.charAt(at)))) ends.add(at + 1);
      }
    }
  }
  return ends.has(iri.length);
}

export function outlineOf(mappings: readonly Mapping[], percentEncode: boolean): Outline {
  const distinct = <Item>(items: readonly Item[]): Item[] => [
    ...new Map(items.map((item) => [JSON.stringify(item), item])).values(),
  ];
  const termOf = (value: Expression | Join): string | undefined =>
    value.kind === 'constant' ? termText(value.term) : undefined;
  const rules = mappings.flatMap(({ steps, rules }) => {
    const variables = new Map<string, Shape>();
    const shapeOf = (expression: Expression): Shape => piecesOf(expression, variables, percentEncode);
    for (const step of steps) {
      if (step.kind === 'filter') continue;
      variables.set(step.variable, step.kind === 'bind' ? shapeOf(step.expression) : [anyText]);
    }
    return rules.map(({ subject, predicate, object, graph }) => {
      const isType = termOf(predicate) === `<${RDF}type>`;
      return {
        subject: shapeOf(subject),
        graph: graph && shapeOf(graph),
        isType,
        word: termOf(isType ? object : predicate),
      };
    });
  });
  const wordsOf = (some: typeof rules): string[] => distinct(some.flatMap(({ word }) => word ?? []));
  const allWordsOf = (some: typeof rules): string[] | undefined =>
    some.every(({ word }) => word !== undefined) ? wordsOf(some) : undefined;
  const inGraphs = rules.filter(({ graph }) => graph);
  const all = distinct(inGraphs.map(({ graph = [] }) => graph));
  // Two teams may well share a constant graph, such as one of metadata.
  const dataNamed = all.filter((shape) => constantParts(shape).length > 1);
  const shapes = dataNamed.length > 0 ? dataNamed : all;
  const predicates = allWordsOf(inGraphs.filter(({ isType }) => !isType));
  return {
    graphs: distinct(shapes.map(constantParts)),
    subjects: distinct(rules.map(({ subject }) => constantParts(subject))),
    vocabulary: wordsOf(rules),
    classes: wordsOf(rules.filter(({ isType }) => isType)),
    shapes,
    content: predicates && { predicates, classes: allWordsOf(inGraphs.filter(({ isType }) => isType)) },
  };
}
