import { groupBy } from '../../collections/group-by.js';
import { digest } from '../../files/digest.js';
import {
  type Choice,
  choiceKey,
  describeWitness,
  type EvidenceFile,
  type Settled,
} from '../../plan/expression/evidence.js';
import { orderNames } from '../../plan/expression/spelling/date-order.js';
import { markNames } from '../../plan/expression/spelling/decimal-mark.js';
import type { LoadedRead } from '../../plan/plan-mappings.js';
import { sourceKey } from '../../plan/plan-reads.js';
import { absoluteInput, type VirtualGraph } from './virtual-graph.js';

export type { Choice };

/** Past this many files for one column and reading, the others share a line. */
const mostLines = 3;

/** The parts of a read that settle their own spellings: each file, with all pieces of one as one, or else the table. */
export function evidenceFiles({ read, table }: LoadedRead, { origins = {} }: VirtualGraph): EvidenceFile[] {
  const files = (table.files ?? []).map((file) => ({ ...file, path: origins[file.path] ?? file.path }));
  if (files.length === 0) return [{ source: digest([sourceKey(read.from)]), firstRow: 1 }];
  return files
    .filter(({ path }, at) => path !== files[at - 1]?.path)
    .map((file) => ({ ...file, source: absoluteInput(file.path) }));
}

/** Those that were just settled, and the earlier ones of every source that was read and has no property in their place. */
export function choicesToKeep(
  earlier: readonly Choice[],
  settled: readonly Settled[],
  reads: readonly (LoadedRead & { readonly files: readonly EvidenceFile[] })[],
): Choice[] {
  const tables = new Map(reads.flatMap(({ table, files }) => files.map(({ source }) => [source, table])));
  const lasting = earlier.filter(({ source, topic }) => {
    const table = tables.get(source);
    return table && (topic === 'csv.decimal' ? table.decimalMark : table.dateFormat) === undefined;
  });
  const fresh = settled.map(({ file, witness, isUnused, ...choice }): Choice => choice);
  return [...new Map([...fresh, ...lasting].map((choice) => [choiceKey(choice), choice])).values()];
}

export function describeSettled(settled: readonly Settled[]): string[] {
  const used = settled.filter(({ isUnused }) => !isUnused);
  return [...groupBy(used, ({ column, reading }) => `${reading} ${column}`).values()].flatMap((group) => {
    const [{ column, reading }] = group;
    const values = column === undefined ? 'computed text' : `column ${JSON.stringify(column)}`;
    const claim = `${values} is read with ${markNames[reading] ?? orderNames[reading]}`;
    const shown = group.length > mostLines + 1 ? group.slice(0, mostLines) : group;
    const more = group.length - shown.length;
    return [
      ...shown.map(
        (one) => `In ${one.file ?? 'the source'}, ${claim}, as ${describeWitness(one.witness ?? one)} shows.`,
      ),
      ...(more > 0 ? [`In ${more} more files, ${claim}, as a value of each shows.`] : []),
    ];
  });
}
