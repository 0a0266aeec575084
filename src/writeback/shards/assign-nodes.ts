import { expr, type Scalar } from '../../relation/scalar.js';
import { virtualNode, virtualNodes } from '../../snapshot/virtual-nodes.js';

/** The first and the last of a run of virtual nodes. */
export type NodeRange = readonly [number, number];

export interface Assignment {
  /** A registered store. */
  readonly name: string;
  readonly nodes: readonly NodeRange[];
}

export const nodesOf = ({ nodes }: Assignment): number[] =>
  nodes.flatMap(([first, last]) => Array.from({ length: last - first + 1 }, (_, step) => first + step));

/** Gives each store an equal share of the virtual nodes. A store only gains or only loses, so no node moves in vain. */
export function assignNodes(names: readonly string[], before: readonly Assignment[] = []): Assignment[] {
  const had = new Map(before.map((shard) => [shard.name, nodesOf(shard)]));
  const size = (name: string): number => had.get(name)?.length ?? 0;
  const fullestFirst = names.toSorted((left, right) => size(right) - size(left));
  const share = (name: string): number =>
    Math.floor(virtualNodes / names.length) + Number(fullestFirst.indexOf(name) < virtualNodes % names.length);
  const staying = (name: string): number[] => had.get(name)?.slice(0, share(name)) ?? [];
  const taken = new Set(names.flatMap(staying));
  const free = Array.from({ length: virtualNodes }, (_, node) => node).filter((node) => !taken.has(node));
  return names.map((name) => {
    const kept = staying(name);
    return { name, nodes: toRanges([...kept, ...free.splice(0, share(name) - kept.length)]) };
  });
}

function toRanges(nodes: readonly number[]): NodeRange[] {
  const ranges: [number, number][] = [];
  for (const node of nodes.toSorted((left, right) => left - right)) {
    const open = ranges.at(-1);
    if (open?.[1] === node - 1) open[1] = node;
    else ranges.push([node, node]);
  }
  return ranges;
}

/** The position in `shards` of the one that has the subject `s`, or -1. */
export function shardOfSubject(shards: readonly Assignment[]): Scalar {
  const positions = new Array<number>(virtualNodes).fill(-1);
  for (const [at, shard] of shards.entries()) for (const node of nodesOf(shard)) positions[node] = at;
  return expr`CAST('[${positions.join()}]' AS INTEGER[])[${virtualNode} + 1]`;
}
