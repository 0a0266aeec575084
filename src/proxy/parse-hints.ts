import { nearestName } from '../errors/nearest-name.js';
import { QuadrilleError } from '../errors/quadrille-error.js';
import { scanSparql } from '../rdf/scan-sparql.js';

export interface Hints {
  readonly compute?: string;
  readonly partitionColumn?: string;
  readonly allowShrink?: boolean;
}

const hintKeys = new Map<string, keyof Hints>([
  ['external.compute.name', 'compute'],
  ['external.compute.partition.column', 'partitionColumn'],
  ['allow-shrink', 'allowShrink'],
]);

const wellFormed = /^#pragma[ \t]+(\S+)(.*)$/s;
/** What was surely meant as a hint. A second `#` comments one out. */
const attempted = /^#\s*(?:pragma|(?:[^\s#]+\s+)?external\.compute\.)/i;

/** Reads the `#pragma` comments of a job's update. Ignoring a misspelt one would run the job in the wrong place. */
export function parseHints(update: string): Hints {
  const hints: Partial<Record<keyof Hints, string>> = {};
  for (const { kind, text, start } of scanSparql(update)) {
    if (kind !== 'comment' || !attempted.test(text)) continue;
    const refuse = (message: string, hint: string): QuadrilleError =>
      new QuadrilleError('bad-hint', message, {
        kind: 'usage',
        place: { line: update.slice(0, start).split(/\r\n?|\n/).length, excerpt: text },
        hint,
      });
    const [, name = '', rest = ''] = wellFormed.exec(text) ?? [];
    const key = hintKeys.get(name);
    if (key === undefined) {
      const nearest = nearestName((name || text).slice(0, 100), [...hintKeys.keys()]);
      throw refuse('This is not a hint that a job takes.', `Did you mean "#pragma ${nearest} VALUE"?`);
    }
    const value = rest.trim();
    if (value === '') throw refuse(`The hint ${name} has no value.`, 'Put the value after it, on the same line.');
    if (key === 'allowShrink' && !['true', 'false'].includes(value))
      throw refuse(`The hint ${name} is true or false.`, `Write "#pragma ${name} true".`);
    if ((hints[key] ?? value) !== value) throw refuse(`The hint ${name} has two values.`, 'Keep one of them.');
    hints[key] = value;
  }
  const { allowShrink, ...texts } = hints;
  return allowShrink === undefined ? texts : { ...texts, allowShrink: allowShrink === 'true' };
}
