import { randomUUID } from 'node:crypto';
import type { TermLiteral } from '@traqula/rules-sparql-1-1';
import { literal, termText } from '../../../rdf/term.js';
import { XSD } from '../../../rdf/vocabulary.js';
import { duckdb } from '../../../relation/duckdb-dialect.js';
import { quad } from '../../../relation/quads/quads.js';
import { expr, type Scalar } from '../../../relation/scalar.js';
import { childrenOf, hiddenBackslash, type Operation, type SparqlNode } from '../../../sparql/parse-operation.js';

// Oxigraph keeps numbers, dates and durations by value, so "007"^^xsd:int would come back as "7"^^xsd:integer.
// Such a literal is given to it under a disguised datatype, which expressions see through and results leave out.

/** Goes before a datatype's IRI. No data can hold it, so it is removed from results as plain text. */
export const disguise = `urn:uuid:${randomUUID()}:`;

const fraction = String.raw`(?:\.\d{0,5}[1-9])?`;
const shortNumber = String.raw`0${fraction}|-?[1-9]\d{0,8}${fraction}`;
const day = String.raw`[1-9]\d{3}-\d\d-\d\d`;
const time = String.raw`(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d${fraction}Z?`;

/** The forms that Oxigraph gives back as they are. They need no disguise, and so also join with computed values. */
const keptForms: Readonly<Record<string, string>> = {
  integer: String.raw`0|-?[1-9]\d*`,
  decimal: shortNumber,
  double: shortNumber,
  boolean: 'true|false',
  date: day,
  dateTime: `${day}T${time}`,
  time,
  gYear: String.raw`[1-9]\d{3}`,
};

const byValue =
  'boolean|float|double|decimal|integer|long|int|short|byte|(?:positive|negative|non\\w+)Integer|unsigned\\w+|dateTime(?:Stamp)?|date|time|g[YMD]\\w+|duration|\\w+Duration';
const typed = (form: string, type: string): string => `"(?:${form})"\\^\\^<${XSD.replaceAll('.', '\\.')}(?:${type})>`;
const kept = Object.entries(keptForms)
  .map(([type, form]) => typed(form, type))
  .join('|');
const convertible = typed('[^"]*', byValue);
const [isKept, isConvertible] = [new RegExp(`^(?:${kept})$`), new RegExp(`^${convertible}$`)];

export const needsDisguise: Scalar = expr`(${duckdb.matches(quad.o, convertible)} AND NOT ${duckdb.matches(quad.o, kept)})`;
export const disguisedObject: Scalar = expr`CASE WHEN ${needsDisguise} THEN replace(${quad.o}, '"^^<', '"^^<${disguise}') ELSE ${quad.o} END`;

/** From which argument on these hand a term on as it is. */
const passesOn: Readonly<Record<string, number>> = { coalesce: 0, if: 1, sample: 0 };
const readsTerms = new Set([
  'bound',
  'str',
  'datatype',
  'sameterm',
  'count',
  'isiri',
  'isuri',
  'isblank',
  'isliteral',
  'lang',
]);

const undisguised = (name: string): string => {
  const type = `STR(DATATYPE(?${name}))`;
  const value = `STRDT(STR(?${name}), IRI(STRAFTER(${type}, "${disguise}")))`;
  return `(COALESCE(IF(STRSTARTS(${type}, "${disguise}"), ${value}, ?${name}), ?${name}))`;
};

/** The text to give Oxigraph. `inData` says whether a loaded quad has a disguise. */
export function exactText({ text, tree, prologue, iri }: Operation, inData: boolean): string {
  const edits = new Map<string, { start: number; end: number; text: string }>();
  let disguised = inData;
  const edit = (start: number, end: number, replacement: string): void => {
    edits.set(`${start} ${end} ${replacement}`, { start, end, text: replacement });
  };
  const disguiseOf = ({ value, langOrIri }: TermLiteral): string | undefined => {
    const datatype = typeof langOrIri === 'object' ? iri(langOrIri) : undefined;
    const term = datatype ? termText(literal(value, datatype)).replaceAll(hiddenBackslash, '\\') : '';
    return isConvertible.test(term) && !isKept.test(term) ? term.replace('"^^<', `"^^<${disguise}`) : undefined;
  };
  const visit = (node: SparqlNode, asValue: boolean): void => {
    const { start, end } = node.loc as { start?: number; end: number };
    if (node.type === 'term') {
      if (start === undefined) return;
      if (node.subType === 'variable' && asValue) edit(start, end, undisguised(node.value));
      const replacement = node.subType === 'literal' && !asValue && disguiseOf(node);
      if (replacement) edit(start, end, text[start] === '(' ? `(${replacement})` : ` ${replacement} `);
      disguised ||= Boolean(replacement);
    } else if (node.type === 'expression' && node.subType !== 'patternOperation') {
      const name = ('operator' in node && node.operator) || ('aggregation' in node && node.aggregation) || '';
      if (name === 'datatype' && start !== undefined) {
        edit(start, start, '(IRI(REPLACE(STR(');
        edit(end, end, `), "${disguise}", "")))`);
      }
      for (const [at, argument] of ('args' in node ? node.args : node.expression).entries()) {
        visit(argument, at >= (passesOn[name] ?? Number.POSITIVE_INFINITY) ? asValue : !readsTerms.has(name));
      }
    } else {
      const compares = 'subType' in node && ['filter', 'having', 'order'].includes(node.subType ?? '');
      for (const child of childrenOf(node)) visit(child, compares);
    }
  };
  visit(tree, false);
  if (!disguised) return `${prologue}${text}`;
  let [result, copied] = [prologue, 0];
  for (const one of [...edits.values()].sort((left, right) => left.start - right.start || left.end - right.end)) {
    result += `${text.slice(copied, one.start)}${one.text}`;
    copied = one.end;
  }
  return `${result}${text.slice(copied)}`;
}
