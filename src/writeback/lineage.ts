import { createHash } from 'node:crypto';
import type { Outline } from '../mapping/outline.js';

/** What a mapping's text shows of the graphs that it fills. */
export interface MappingOutline extends Outline {
  /** Stands for its database and its files, and if it has no name, for the rows that it takes. */
  readonly source: string;
  /** It has a file or a name of its own, which another text under that name replaces. */
  readonly isNamed: boolean;
}

/** Tells apart the jobs that share `Write.owner`, as two teams' `/app/mapping.sms` do. */
export interface Lineage {
  /** `--owner`. */
  readonly name?: string;
  readonly mapping?: MappingOutline;
  /** Stands for the steps of a pipeline, which have no file to tell an edit from another job. */
  readonly steps?: string;
  /** The home's id. Absent where jobs of one home need not be related, as with standard input. */
  readonly home?: string;
}

/** A lineage as a target keeps it: digests, of which each list has at most `sketchSize`. */
export interface Traits {
  readonly home: string;
  readonly source: string;
  readonly graphs: readonly string[];
  readonly subjects: readonly string[];
  readonly vocabulary: readonly string[];
  readonly classes: readonly string[];
}

const sketchSize = 24;

const hash = (value: unknown, digits: number): string =>
  value === undefined ? '' : createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, digits);

/** The lowest digests are a sample on which two sets agree, so a mark stays short however large the mapping is. */
const sketch = (values: readonly unknown[] = []): string[] =>
  [...new Set(values.map((value) => hash(value, 8)))].sort().slice(0, sketchSize);

/** Other steps count as another home and another source. Standard input with no mapping has neither. */
export const traitsOf = ({ home, mapping, steps }: Lineage): Traits => ({
  home: hash(home && [home, steps], 16),
  source: hash(home && [mapping?.source, steps], 16),
  graphs: sketch(mapping?.graphs),
  subjects: sketch(mapping?.subjects),
  vocabulary: sketch(mapping?.vocabulary),
  classes: sketch(mapping?.classes),
});

/** `KEY`, `KEY.HOME.SOURCE.GRAPHS.SUBJECTS.VOCABULARY.CLASSES`, or `name.DIGEST`. */
export function ownerMark(key: string, lineage?: Lineage): string {
  if (!lineage) return key;
  if (lineage.name !== undefined) return `name.${hash(lineage.name, 32)}`;
  const { home, source, graphs, subjects, vocabulary, classes } = traitsOf(lineage);
  return [key, home, source, ...[graphs, subjects, vocabulary, classes].map((list) => list.join(''))].join('.');
}

/** Undefined for the mark of another key, or one with no traits. */
export function readTraits(key: string, mark: string): Traits | undefined {
  if (!mark.startsWith(`${key}.`)) return undefined;
  const [home = '', source = '', ...lists] = mark.slice(key.length + 1).split('.');
  const [graphs = [], subjects = [], vocabulary = [], classes = []] = lists.map((list) => list.match(/.{8}/g) ?? []);
  return { home, source, graphs, subjects, vocabulary, classes };
}

/** Whether over `share` of the smaller set is in the other. Two empty ones agree. */
export function agree(left: readonly string[], right: readonly string[], share = 0.5): boolean {
  const [end] = [left, right].flatMap((list) => list.slice(sketchSize - 1)).sort();
  const [few = [], many = []] = [left, right]
    .map((list) => list.filter((digest) => end === undefined || digest <= end))
    .sort((one, other) => one.length - other.length);
  return many.length === 0 || few.filter((digest) => many.includes(digest)).length > few.length * share;
}
