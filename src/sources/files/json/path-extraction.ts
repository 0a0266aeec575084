import type { ColumnNeed } from '../../../plan/match-column.js';
import { type Extraction, type PathNode, type PathStep, requiredBy } from './extraction.js';
import { parseJsonPath } from './parse-json-path.js';

const each: PathStep = { kind: 'each' };

const along = (steps: readonly PathStep[], end: PathNode): PathNode =>
  steps.reduceRight((node, step): PathNode => ({ edges: [{ step, node }] }), end);

/** The extraction of an RML iterator and its references. A path that ends at an array means its items. */
export function pathExtraction(iterator: string, needs: readonly ColumnNeed[]): Extraction {
  const names = [...new Set(needs.map(({ reference }) => reference.name))];
  const needsOf = (name: string): ColumnNeed[] => needs.filter(({ reference }) => reference.name === name);
  const paths = names.map((name) => parseJsonPath(name, needsOf(name)[0]?.reference.place));
  const edges = paths.flatMap((steps, column) => along([...steps, each], { edges: [], column }).edges);
  const wantsArrays = paths.some(([first]) => first?.kind !== 'key');
  return {
    root: along([...parseJsonPath(iterator), ...(wantsArrays ? [] : [each])], { level: 0, edges }),
    levels: [{ groups: [] }],
    columns: names.map((name) => ({ name, level: 0, requiredBy: requiredBy(needsOf(name)) })),
    names,
    allowsMultiple: true,
  };
}
