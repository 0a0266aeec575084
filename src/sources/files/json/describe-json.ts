import { QuadrilleError } from '../../../errors/quadrille-error.js';
import type { InputFile } from '../../bytes/input-file.js';
import type { FileDescription } from '../../description.js';
import { readHeadText } from '../encoding.js';
import type { FileSettings } from '../file-settings.js';

const maxSamples = 100;

export async function describeJson(file: InputFile, { encoding }: FileSettings): Promise<FileDescription | undefined> {
  const text = await readHeadText(file, encoding);
  return text.trim() ? { kind: 'json', samples: sampleJson(text, file.path) } : undefined;
}

/** The top-level values at the start of a JSON text. One that the text cuts is closed after its last whole part. */
function sampleJson(text: string, file: string): unknown[] {
  const values: string[] = [];
  let closers = '';
  let start = 0;
  let cut = '';
  for (const { 0: token, index } of text.matchAll(/"[^"\\]*(?:\\.[^"\\]*)*"?|[[\]{},]/g)) {
    if (token === '[' || token === '{') closers = (token === '[' ? ']' : '}') + closers;
    else if (token === ',') cut = text.slice(start, index) + closers;
    else if (token === ']' || token === '}') {
      closers = closers.slice(1);
      if (closers !== '') continue;
      if (values.push(text.slice(start, index + 1)) === maxSamples) break;
      start = index + 1;
      cut = '';
    }
  }
  try {
    return (values.length > 0 ? values : [cut || text]).map((value) => JSON.parse(value));
  } catch (cause) {
    throw new QuadrilleError('bad-json', `This file does not start with valid JSON. ${(cause as Error).message}`, {
      place: { file },
      hint: 'Fix the file, or export it again.',
    });
  }
}
