import { randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { chmod, realpath, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { LocalEngine } from '../../compute/compute.js';
import { QuadrilleError } from '../../errors/quadrille-error.js';
import { replaceFile } from '../../files/write-atomically.js';
import { writeOutput } from '../../files/write-output.js';
import type { Prefixes } from '../../rdf/vocabulary.js';
import { extend, pick, project } from '../../relation/build.js';
import { defaultGraph, type Quads, quad, quadLine, tripleLine } from '../../relation/quads/quads.js';
import { expr } from '../../relation/scalar.js';
import { refuseShrink } from '../refuse-shrink.js';
import type { Write } from '../write.js';
import { checkFileTarget, statIfPresent } from './check-file-target.js';
import { type FileFormat, fileFormat, standardOutput } from './file-format.js';
import { writeTurtle } from './write-turtle.js';

export interface FileTargetOptions {
  readonly prefixes?: Prefixes;
  readonly signal?: AbortSignal;
  /** Has the target checked again just before the rename, and an existing file kept from a replace by nothing. */
  readonly write?: Write;
  /** Called once the quads are read, and before anything shows. If it throws, the write fails. */
  readonly onceRead?: () => void;
}

const graphMarker = 'quadrille-named-graph ';

/** Gives the number of quads. A failure leaves the file as it was, and standard output empty. */
export async function writeFileTarget(
  engine: LocalEngine,
  quads: Quads,
  path: string,
  { prefixes = {}, signal, write, onceRead }: FileTargetOptions = {},
): Promise<number> {
  const format = fileFormat(path);
  if (path === standardOutput) {
    const spool = join(engine.workDir, `${randomUUID()}.nq`);
    const count = await serialize(engine, quads, spool, format, prefixes);
    onceRead?.();
    await writeOutput(createReadStream(spool, { highWaterMark: 1 << 20 }), { signal }).finally(() => rm(spool));
    return count;
  }
  const existing = await statIfPresent(path);
  return replaceFile(existing ? await realpath(path) : path, async (temporary) => {
    // A private file stays private, even while its successor is written.
    if (existing) await writeFile(temporary, '', { mode: 0o600 });
    const count = await serialize(engine, quads, temporary, format, prefixes);
    onceRead?.();
    if (existing) await chmod(temporary, existing.mode);
    if (write) await checkFileTarget(path, write, []);
    if (write && existing) refuseShrink(write, { [defaultGraph]: count });
    signal?.throwIfAborted();
    return count;
  });
}

async function serialize(
  engine: LocalEngine,
  { relation, lines, turtle, asRead, summary }: Quads,
  path: string,
  format: FileFormat,
  prefixes: Prefixes,
): Promise<number> {
  const named = Object.keys(summary?.graphs ?? {}).find((graph) => graph !== defaultGraph);
  if (named && !format.holdsGraphs) throw namedGraphError(named, format);
  if (lines && summary && !format.usesPrefixes) {
    await engine.writeLines(lines, path, format.compression);
    return summary.quads;
  }
  if (asRead && !format.usesPrefixes && (format.holdsGraphs || !asRead.holdsGraphs)) {
    return engine.writeLines(pick(asRead.relation, ['line']), path, format.compression);
  }
  // Without a summary, the pass that writes is also the one that checks.
  const checked =
    summary || format.holdsGraphs
      ? relation
      : extend(relation, {
          s: expr`CASE WHEN ${quad.g} = '' THEN ${quad.s} ELSE error('${graphMarker}' || ${quad.g}) END`,
        });
  const written = format.usesPrefixes
    ? writeTurtle(engine, { relation: checked, turtle: summary && turtle }, prefixes, path, format.compression)
    : engine.writeLines(
        project(checked, { line: format.holdsGraphs ? quadLine : tripleLine }),
        path,
        format.compression,
      );
  const rows = await written.catch((error: Error) => {
    const [, graph] = error.message.split(graphMarker);
    throw graph ? namedGraphError(graph, format) : error;
  });
  return summary?.quads ?? rows;
}

function namedGraphError(graph: string, { name, usesPrefixes }: FileFormat): QuadrilleError {
  return new QuadrilleError('named-graph-in-triples', `${name} cannot hold the named graph ${graph}.`, {
    hint: `Write to a ${usesPrefixes ? '.trig' : '.nq'} file, or put every quad in the default graph.`,
  });
}
