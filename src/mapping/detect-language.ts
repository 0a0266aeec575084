import { QuadrilleError } from '../errors/quadrille-error.js';
import type { MappingLanguage } from './mapping.js';
import { unsupported } from './mapping-errors.js';
import type { ParseOptions } from './parse-options.js';

const formats = new Map<string, MappingLanguage>([
  ['sms2', 'sms2'],
  ['sms1', 'sms1'],
  ['stardog', 'sms1'],
  ['r2rml', 'r2rml'],
  ['rml', 'rml'],
]);

/** The first that fits wins. They are tried on the text without its comment lines. */
const signs: readonly (readonly [RegExp, MappingLanguage])[] = [
  [/(?:^|>)[ \t]*MAPPING(?:\s|<|$)/im, 'sms2'],
  [/w3id\.org\/rml\/|semweb\.mmlab\.be\/ns\/rml#|\brml:logicalSource\b/, 'rml'],
  [/www\.w3\.org\/ns\/r2rml#|\brr:logicalTable\b/, 'r2rml'],
  [/\bFROM\s+(?:CSV|SQL|JSON)\s*\{|\bTO\s*\{\s/i, 'sms2'],
  [/\{[^\s{}][^{}\n]*\}|\bsm:map\b/, 'sms1'],
];

const foreign: readonly (readonly [RegExp, string, string])[] = [
  [/^\s*<(?:\?xml|rdf:RDF)/, 'A mapping in RDF/XML', 'Convert it to Turtle.'],
  [/^\s*(?:\[\s*)?\{\s*"@/, 'A mapping in JSON-LD', 'Convert it to Turtle.'],
  [/^mappings?:[ \t]*$/m, 'YARRRML', 'Convert it to RML with yarrrml-parser.'],
];

export function detectLanguage(text: string, { format, file }: ParseOptions): MappingLanguage {
  const code = text.replace(/^[ \t]*#.*/gm, '');
  for (const [sign, name, hint] of foreign) if (sign.test(code)) unsupported(name, { file }, hint);
  const told = signs.find(([sign]) => sign.test(code))?.[1] ?? 'sms2';
  if (format === undefined) return told;
  // Stardog has used this name for both of its syntaxes.
  if (format.toLowerCase() === 'sms') return told === 'sms1' ? told : 'sms2';
  const language = formats.get(format.toLowerCase());
  if (language) return language;
  throw new QuadrilleError('unknown-format', `"${format}" is not a mapping format.`, {
    kind: 'usage',
    hint: 'Use sms, sms2, sms1, r2rml or rml.',
  });
}
