import { homeId } from '../files/home-id.js';
import type { Job } from '../jobs/job.js';
import type { Lineage, MappingOutline } from './lineage.js';

export interface Origin {
  readonly owner?: string;
  /** The `g` of the triples that name no graph. */
  readonly graph: string;
  readonly mapping?: () => MappingOutline;
  /** As in `Lineage`. */
  readonly steps?: string;
  readonly inputs?: readonly string[];
}

/** With or without a format before it, as in `.ttl:-`. */
const stream = /^(?:\.[\w.]+:)?(?:-|\/dev\/stdin|\/(?:dev|proc\/\w+)\/fd\/\d+)$/;

export async function lineageOf(
  { home }: Job,
  { owner, graph, mapping, steps, inputs = [] }: Origin,
): Promise<Lineage> {
  const readsStream = inputs.some((input) => stream.test(input));
  return {
    name: owner === undefined ? undefined : `${graph} ${owner}`,
    mapping: mapping?.(),
    steps,
    home: readsStream && !mapping ? undefined : await homeId(home),
  };
}
