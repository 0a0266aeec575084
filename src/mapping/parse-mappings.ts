import { detectLanguage } from './detect-language.js';
import { checkLimit } from './limits.js';
import type { MappingDocument } from './mapping.js';
import { invalidMapping } from './mapping-errors.js';
import type { ParseOptions } from './parse-options.js';
import { uniqueNames } from './unique-names.js';

type Parse = (
  text: string,
  options: ParseOptions,
) => Omit<MappingDocument, 'language'> | Promise<Omit<MappingDocument, 'language'>>;

/** Each is loaded when first needed, since building a parser is a good part of a small job's time. */
const parsers: Readonly<Record<string, () => Promise<Parse>>> = {
  sms2: async () => (await import('./sms/parse-sms2.js')).parseSms2,
};

export async function parseMappings(text: string, options: ParseOptions = {}): Promise<MappingDocument> {
  const place = { file: options.file };
  checkLimit('size', text.length, place);
  const plain = text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
  const language = detectLanguage(plain, options);
  const { mappings, prefixes } = await (await (parsers[language] as () => Promise<Parse>)())(plain, options);
  if (mappings.length === 0) {
    invalidMapping(
      `The file holds no ${language.toUpperCase()} mapping.`,
      place,
      'Check the path, and --format if given.',
    );
  }
  const unique = uniqueNames('-');
  return { language, prefixes, mappings: mappings.map((mapping) => ({ ...mapping, name: unique(mapping.name) })) };
}
