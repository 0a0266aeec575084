import { inferLimits, tooLarge } from './infer-limits.js';
import { type Axioms, closure, subClassOf, subPropertyOf, type } from './rdfs-rules.js';

/** Stand for a quad's own subject and object. */
export const [S, O] = ['S', 'O'];

/** Whether the rules look at which resource this predicate's object is. */
export function readsObject(predicate: string, axioms: Axioms): boolean {
  const above = new Set([predicate]);
  for (const one of above) for (const next of axioms(subPropertyOf, one)) above.add(next);
  return [type, subClassOf, subPropertyOf].some((special) => above.has(special));
}

/** For each shape, the ids of its lists (about its subject, its object, both and neither) of numbered conclusions. */
export function conclude(
  shapes: readonly string[][],
  axioms: Axioms,
  excluded: readonly string[],
): Record<'keys' | 'lists' | 'conclusions', string[][]> {
  const ids = new Map<string, string>([['', '']]);
  const numbers = new Map<string, string>();
  const lists: string[][] = [];
  const idOf = (triples: readonly string[][]): string => {
    const key = triples
      .map((triple) => triple.join(' '))
      .sort()
      .join('\n');
    if (!ids.has(key)) {
      const id = String(ids.size);
      ids.set(key, id);
      for (const triple of triples.map((terms) => terms.join(' '))) {
        if (!numbers.has(triple)) numbers.set(triple, String(numbers.size));
        lists.push([id, numbers.get(triple) as string]);
      }
      if (lists.length > inferLimits.conclusions) throw tooLarge('conclusions');
    }
    return ids.get(key) as string;
  };
  const keys = shapes.map(([p = '', shape = '']) => {
    const about: string[][][] = [[], [], [], []];
    for (const [s, predicate, object] of closure([[S, p, shape]], axioms, excluded).slice(1)) {
      if (!predicate.startsWith('<')) continue;
      const triple = [s, predicate, object.startsWith('"') ? O : object];
      const [hasS, hasO] = [triple.includes(S), triple.includes(O)];
      // A list about the object alone is applied to it as if it were a subject, so equal lists are shared.
      if (hasO && !hasS) about[1]?.push(triple.map((part) => (part === O ? S : part)));
      else about[hasO ? 2 : hasS ? 0 : 3]?.push(triple);
    }
    return [p, shape, ...about.map(idOf)];
  });
  return { keys, lists, conclusions: [...numbers].map(([triple, number]) => [number, triple]) };
}
