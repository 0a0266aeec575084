import type { Compute } from '../../compute/compute.js';
import { withEngine } from '../../compute/with-engine.js';
import { QuadrilleError } from '../../errors/quadrille-error.js';
import type { Job, JobCounts, JobResult } from '../../jobs/job.js';
import type { ExportOptions } from '../../options/targets.js';
import { OWL, RDF, RDFS, XSD } from '../../rdf/vocabulary.js';
import { inGraph } from '../../relation/quads/quad-selects.js';
import { defaultGraph } from '../../relation/quads/quads.js';
import type { Relation } from '../../relation/relation.js';
import { RdfReader } from '../../sources/rdf/rdf-reader.js';
import { checkTarget, deliver, targetPrefixes } from '../../writeback/deliver.js';
import { readEmbedded } from '../../writeback/embedded/read-embedded.js';
import { fileFormat } from '../../writeback/file/file-format.js';
import { refuseUnusedConnection } from '../../writeback/refuse-unused-connection.js';
import { resolveTarget } from '../../writeback/resolve-target.js';
import type { Write } from '../../writeback/write.js';
import { graphTerm } from '../graph-term.js';
import { collectRejects } from '../rejects/rejects.js';
import { runJob } from '../run-job.js';
import { resolveQueryable } from './query-target.js';

export async function exportTarget(db: string, file: string, options: ExportOptions = {}): Promise<JobResult> {
  await refuseUnusedConnection([db], options);
  const { holdsGraphs } = fileFormat(file);
  const graph = options.namedGraph === undefined ? undefined : graphTerm(options.namedGraph);
  const write: Write = {
    mode: options.removeAll ? 'replace' : 'add',
    allowShrink: options.allowShrink ?? false,
    graphs: [],
    owner: '',
  };
  const output = await resolveTarget(file);
  await checkTarget(output, write);
  const target = await resolveQueryable(db, options);
  const prefixes = { rdf: RDF, rdfs: RDFS, xsd: XSD, owl: OWL, ...(await targetPrefixes(target)), ...options.prefixes };

  const work = async (job: Job, engine: Compute): Promise<JobCounts> => {
    const save = async (quads: Relation): Promise<JobCounts> => {
      const relation =
        graph === undefined ? quads : inGraph(quads, engine.dialect.text(holdsGraphs ? graph : defaultGraph));
      const { triples, removed } = await deliver(job, engine, { relation }, output, write, { prefixes }).catch(
        suggestGraph,
      );
      if (triples === 0)
        job.emit({ kind: 'notice', message: `${graph ? `The graph ${graph}` : 'The store or graph'} is empty.` });
      return { rows: 0, triples, removed, skipped: 0, runs: [] };
    };
    if (target.kind === 'embedded')
      return readEmbedded(target.folder, (view) =>
        save(view.quads(graph === undefined ? undefined : [graph]).relation),
      );
    const { signal } = job;
    const reader = new RdfReader(engine, { reject: collectRejects(job, {}, async () => []).sink, signal });
    return save(await (await import('./download.js')).download(engine, reader, { target, graph, signal }));
  };
  return runJob({ operation: 'Export', subject: target.name ?? '' }, options, (job) => withEngine(job, {}, work));
}

function suggestGraph(error: unknown): never {
  if (!(error instanceof QuadrilleError) || error.code !== 'named-graph-in-triples') throw error;
  throw new QuadrilleError(error.code, error.message, {
    hint: 'Export to .nq or .trig, or pick one graph with -g IRI or -g default.',
  });
}
