import { QuadrilleError } from '../errors/quadrille-error.js';
import type { Prefixes } from '../rdf/vocabulary.js';
import type { Engine } from '../sql/engine.js';
import type { Quads } from '../sql/quads.js';
import { checkFileTarget } from '../writeback/file/check-file-target.js';
import { writeFileTarget } from '../writeback/file/write-file-target.js';
import type { Target } from '../writeback/target.js';
import type { Write } from '../writeback/write.js';
import type { Job } from './job.js';
import { withLocalQuads } from './local-quads.js';

export interface DeliverOptions {
  /** For Turtle and TriG files. */
  readonly prefixes?: Prefixes;
  /** The files that the job reads, none of which may be its target. */
  readonly inputs?: readonly string[];
}

/** Refuses what can be refused before the source is read. */
export async function checkTarget(target: Target, write: Write, inputs: readonly string[] = []): Promise<void> {
  if (target.kind === 'file') await checkFileTarget(target.path, write, inputs);
}

/** The target's own namespaces, where it has any. */
export async function targetPrefixes(_target: Target): Promise<Prefixes> {
  return {};
}

/** Puts quads in a target, under the write promise. */
export async function deliver(
  job: Job,
  engine: Engine,
  quads: Quads,
  target: Target,
  write: Write,
  { prefixes, inputs = [] }: DeliverOptions = {},
): Promise<{ triples: number }> {
  const { name, signal } = job;
  job.emit({ kind: 'phase', phase: 'writing' });
  if (target.kind === 'store') throw new QuadrilleError('unsupported', 'This target cannot be written yet.');
  const triples = await withLocalQuads(job, engine, quads, async (local, fetched) => {
    if (target.kind === 'stdout') return writeFileTarget(local, fetched, '-', { signal });
    if (target.kind === 'embedded') {
      const { writeEmbedded } = await import('../writeback/embedded/write-embedded.js');
      return writeEmbedded(local, fetched, target.folder, write, { job: name, signal });
    }
    await checkFileTarget(target.path, write, inputs);
    return writeFileTarget(local, fetched, target.path, { prefixes, signal, write });
  });
  return { triples };
}
