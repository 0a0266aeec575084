import { nearestName } from '../errors/nearest-name.js';
import { QuadrilleError } from '../errors/quadrille-error.js';
import { type ImportOptions, importOptions } from '../options/graphs.js';
import { scanSparql } from '../rdf/scan-sparql.js';

const hintOptions = new Map(
  Object.entries(importOptions).flatMap(([key, { pragma, rule }]) =>
    pragma === undefined ? [] : [[pragma, { key, isFlag: rule.shape.kind === 'flag' }]],
  ),
);

const wellFormed = /^#pragma[ \t]+(\S+)(.*)$/s;
/** What was surely meant as a hint. A second `#` comments one out. */
const attempted = /^#\s*(?:pragma|(?:[^\s#]+\s+)?external\.compute\.)/i;

/** Reads the `#pragma` comments of a job's update. Ignoring a misspelt one would run the job in the wrong place. */
export function parseHints(update: string): ImportOptions {
  const hints: Record<string, string | boolean> = {};
  for (const { kind, text, start } of scanSparql(update)) {
    if (kind !== 'comment' || !attempted.test(text)) continue;
    const refuse = (message: string, hint: string): QuadrilleError =>
      new QuadrilleError('bad-hint', message, {
        kind: 'usage',
        place: { line: update.slice(0, start).split(/\r\n?|\n/).length, excerpt: text },
        hint,
      });
    const [, name = '', rest = ''] = wellFormed.exec(text) ?? [];
    const option = hintOptions.get(name);
    if (option === undefined) {
      const nearest = nearestName((name || text).slice(0, 100), [...hintOptions.keys()]);
      throw refuse('This is not a hint that a job takes.', `Did you mean "#pragma ${nearest} VALUE"?`);
    }
    const value = rest.trim();
    if (value === '') throw refuse(`The hint ${name} has no value.`, 'Put the value after it, on the same line.');
    if (option.isFlag && !['true', 'false'].includes(value))
      throw refuse(`The hint ${name} is true or false.`, `Write "#pragma ${name} true".`);
    const given = option.isFlag ? value === 'true' : value;
    if ((hints[option.key] ?? given) !== given) throw refuse(`The hint ${name} has two values.`, 'Keep one of them.');
    hints[option.key] = given;
  }
  return hints;
}
