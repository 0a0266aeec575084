import type { LocalEngine } from '../../compute/compute.js';
import { QuadrilleError } from '../../errors/quadrille-error.js';
import type { Prefixes } from '../../rdf/vocabulary.js';
import { extend, pick, project } from '../../relation/build.js';
import type { Quads } from '../../relation/quads/quads.js';
import { defaultGraph, quad, quadLine, tripleLine } from '../../relation/quads/quads.js';
import { expr } from '../../relation/scalar.js';
import type { FileFormat } from './file-format.js';
import { writeTurtle } from './write-turtle.js';

const graphMarker = 'quadrille-named-graph ';

/** Gives the number of quads. */
export async function serialize(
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
