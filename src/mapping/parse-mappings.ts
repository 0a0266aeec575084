import { detectLanguage } from './detect-language.js';
import { checkLimit } from './limits.js';
import type { MappingDocument, MappingLanguage } from './mapping.js';
import { invalidMapping } from './mapping-errors.js';
import type { ParseOptions } from './parse-options.js';
import { uniqueNames } from './unique-names.js';

type Parse = (text: string, options: ParseOptions) => Promise<Omit<MappingDocument, 'language'>>;

/** Each is loaded when first needed, since building a parser is a good part of a small job's time. */
const parsers: Readonly<Record<MappingLanguage, Parse>> = {
  sms2: async (text, options) => (await import('./sms/parse-sms2.js')).parseSms2(text, options),
  sms1: async (text, options) => (await import('./sms/parse-sms1.js')).parseSms1(text, options),
  r2rml: async (text, options) => (await import('./rml/parse-triples-maps.js')).parseTriplesMaps(text, options, true),
  rml: async (text, options) => (await import('./rml/parse-triples-maps.js')).parseTriplesMaps(text, options, false),
};

export async function parseMappings(text: string, options: ParseOptions = {}): Promise<MappingDocument> {
  const place = { file: options.file };
  checkLimit('size', text.length, place);
  const plain = text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
  const language = detectLanguage(plain, options);
  const { mappings, ...rest } = await parsers[language](plain, options);
  if (mappings.length === 0) {
    invalidMapping(
      `The file holds no ${language.toUpperCase()} mapping.`,
      place,
      'Check the path, and --format if given.',
    );
  }
  const unique = uniqueNames('-');
  return { language, ...rest, mappings: mappings.map((mapping) => ({ ...mapping, name: unique(mapping.name) })) };
}
