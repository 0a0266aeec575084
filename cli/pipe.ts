import { Command, Option } from 'commander';
import { type PipeOptions, pipe } from '../src/index.js';
import { addConnectionFlags } from './connection-flags.js';
import { list } from './flag-values.js';
import { addErrorFlags, addJobFlags } from './job-flags.js';
import { printResult } from './print-result.js';
import { type Flags, readFlags } from './read-flags.js';
import { watchJob } from './watch-job.js';

const stepsHelp = `
Steps:
  @read [-b BASE] FILE|URL...     N-Triples, N-Quads, Turtle, TriG, RDF/XML or JSON-LD; also .gz, .bz2, .zst
  @virtual NAME                   a registered virtual graph
  @download [-g IRI | -q QUERY | -f FILE] DB
  @transform 'RULES'              keep (+p v...), drop (-p v...) or set (=c v) the s, p, o or c of quads
  @filter 'EXPRESSION'            a SPARQL expression over ?s ?p ?o ?c
  @unique                         drop repeats
  @smush [NAMESPACE...]           one IRI for each owl:sameAs group
  @infer [-e RULE,...] [-C | -c IRI] [SCHEMA...]      the RDFS closure
  @tbox                           only the axioms about classes and properties
  @stats [-n NAMESPACE] [-t LEAST]                    VoID counts
  @write FILE...                  .nt, .nq, .ttl or .trig, also .gz or .zst, or - for standard output
  @upload [-g IRI] DB
  { A , B }                       branches, merged by sum, or by }u, }i, }d or }s

Examples:
  quadrille pipe @read a.nt.gz b.ttl @smush @infer schema.ttl @transform '-o rdfs:Resource' @unique @write out.nq.gz
  quadrille pipe { @read new.nt , @read old.nt }d @upload myDB`;

export function addPipeCommand(program: Command): void {
  const command = program
    .command('pipe')
    .description('filter, merge, smush, infer and describe RDF')
    .argument('<steps...>')
    .allowUnknownOption()
    .option('--compute <name|file>', 'a registered compute, or its properties file (default: local)')
    .option('--remove-all', 'replace the graphs of @upload, and the files of @write')
    .option('--owner <name>', 'a name by which a replace knows the graphs that this job filled before')
    .option('--allow-shrink', 'let a replace leave under half, or a mapping give no rows')
    .option('--skolemize', 'mint stable IRIs in place of blank nodes')
    .option('--allow-unbound <variables>', 'accept variables of a mapping that name no column', list)
    .option('--prefixes <file>', 'a Turtle file of prefixes for the steps and for Turtle output')
    .option('--base <iri>', 'the base of relative IRIs (default: the address of each file)')
    .addHelpText('after', stepsHelp);
  // One-letter options belong to the steps, so the login's have only their long names here.
  for (const option of addConnectionFlags(new Command()).options) {
    command.addOption(option.short ? new Option(option.flags.slice('-x, '.length), option.description) : option);
  }
  addJobFlags(addErrorFlags(command)).action(runPipe);
}

async function runPipe(steps: string[], flags: Flags<PipeOptions>): Promise<void> {
  const result = await watchJob(await readFlags(flags), (job) => pipe(steps, job));
  printResult(flags, result, /@(w|write|upload)\s([^@]*\s)?-(\s|$)/.test(steps.join(' ')));
}
