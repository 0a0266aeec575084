import type { Term } from '../../rdf/term.js';
import { constantBounds } from './numbers/bounded.js';
import type { Variant } from './value.js';
import { isEscapeFree, xsdName } from './variants.js';

const canonicalForms: Readonly<Record<string, RegExp>> = {
  integer: /^(0|-?[1-9]\d*)$/,
  decimal: /^(?!-0$)-?(0|[1-9]\d*)(\.\d*[1-9])?$/,
  boolean: /^(true|false)$/,
};

export function constantValue(term: Term): Variant {
  const { value: text } = term;
  if (term.kind === 'iri') return { type: { kind: 'iri' }, text, needsNoEscape: true };
  const needsNoEscape = isEscapeFree(text);
  if (term.language) return { type: { kind: 'tagged', language: term.language }, text, needsNoEscape };
  const type = { kind: 'literal', datatype: term.datatype } as const;
  const name = xsdName(type) ?? '';
  const canonical = Object.hasOwn(canonicalForms, name) && canonicalForms[name]?.test(text);
  const isPlainNumber = name === 'decimal' ? /^-?\d+(\.\d+)?$/.test(text) : name === 'integer' && /^-?\d+$/.test(text);
  return { type, text, needsNoEscape, canonical, bounded: () => (isPlainNumber ? constantBounds(text) : undefined) };
}
