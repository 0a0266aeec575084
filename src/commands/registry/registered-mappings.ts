import { QuadrilleError } from '../../errors/quadrille-error.js';
import { withoutPasswords } from '../../errors/redact-secrets.js';
import type { HomeOption } from '../../files/home.js';
import { detectLanguage } from '../../mapping/detect-language.js';
import { generateMapping } from '../authoring/generate-mapping.js';
import { registeredGraph } from '../graph/registered-graph.js';

/** An RML mapping can hold its database's login. */
const passwordStatement = /([:#]password>?\s+)("(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')/g;

export async function registeredMappings(
  name: string,
  { format, home }: HomeOption & { readonly format?: string },
): Promise<string> {
  const graph = await registeredGraph(name, { home });
  const { text, format: written } = graph.mapping ?? { text: await generateMapping(graph) };
  const language = detectLanguage(text, { format: written });
  if (format !== undefined && detectLanguage(text, { format }) !== language) {
    throw new QuadrilleError(
      'unsupported-flag',
      `--format ${format} is not supported here: mappings are not converted.`,
      {
        kind: 'usage',
        hint: `This one is ${language.toUpperCase()}. Leave out --format to see it.`,
      },
    );
  }
  return language === 'rml' ? withoutPasswords(text.replace(passwordStatement, '$1"***"')) : text;
}
