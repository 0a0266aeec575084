import { type Place, QuadrilleError } from '../../../errors/quadrille-error.js';
import type { PathStep } from './extraction.js';

const step = /^(?:\.?\[\s*(?:(\*)|(\d+)|'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)")\s*\]|\.(?:(\*)|([^.[]+)))/;

const unsupported: readonly (readonly [RegExp, string])[] = [
  [/^\.\./, 'a descendant segment (..)'],
  [/^\.?\[\s*\?/, 'a filter ([?...])'],
  [/^\.?\[\s*\(/, 'a script expression ([(...)])'],
  [/^\.?\[\s*-?\d*\s*:/, 'a slice ([a:b])'],
  [/^\.?\[\s*-\d/, 'a negative index'],
  [/^\.?\[\s*(\d+|\*|'[^']*'|"[^"]*"|\w+)\s*,/, 'a union ([a,b])'],
  [/^\.\w+\(\)/, 'a function'],
  [/^\.[^.[]*\^($|[.[])/, 'a parent selector (^)'],
  [/^\.?(\*|\[\*\])?~$/, 'a key selector (~)'],
];

const hint = "Names, indexes and wildcards are supported, as in $.people[*].address['zip code'].";

/** The steps of a JSONPath. As in older RML, one that starts with a name is relative. */
export function parseJsonPath(path: string, place?: Place): PathStep[] {
  const steps: PathStep[] = [];
  let rest = /^[$@]($|[.[])/.test(path) ? path.slice(1) : /^[.[]/.test(path) ? path : `.${path}`;
  while (rest !== '') {
    const feature = unsupported.find(([pattern]) => pattern.test(rest))?.[1];
    if (feature)
      throw new QuadrilleError('unsupported', `The JSONPath ${path} has ${feature}, which is not supported.`, {
        place,
        hint,
      });
    const [whole, star, index, single, double, dotStar, bare] = step.exec(rest) ?? [];
    if (whole === undefined)
      throw new QuadrilleError('bad-json-path', `${path} is not a JSONPath, from ${rest} on.`, { place, hint });
    if (star ?? dotStar) steps.push({ kind: 'any' });
    else if (index) steps.push({ kind: 'index', index: Number(index) });
    else steps.push({ kind: 'key', key: bare ?? unescapeName(single ?? double ?? '') });
    rest = rest.slice(whole.length);
  }
  return steps;
}

const unescapeName = (name: string): string =>
  name.replace(/\\(u[\da-f]{4}|.)/gi, (whole, mark: string) =>
    /^([bfnrt]|u.{4})$/.test(mark) ? JSON.parse(`"${whole}"`) : mark,
  );
