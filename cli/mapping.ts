import type { Command } from 'commander';
import {
  checkMapping,
  type Disagreement,
  describeError,
  generateMapping,
  type MappingCheck,
  type Problem,
  QuadrilleError,
} from '../src/index.js';
import { checkMappingOptions, generateOptions } from '../src/options/graphs.js';
import { addFlags, addJsonFlag, type Flags, readFlags } from './flags.js';
import { print, printText } from './print.js';
import { badValues, counted, grouped, triplesFromRows } from './print-result.js';
import { watchJob } from './watch-job.js';

export function addMappingCommands(parent: Command): void {
  const mapping = parent.command('mapping').description('write a starter mapping, or check one');
  const generate = mapping
    .command('generate')
    .description('print a commented SMS2 mapping for files or a database')
    .usage('[options] [PROPERTIES] [INPUT...]')
    .argument('[files...]');
  addFlags(generate, generateOptions).action(async (files: string[], flags: Flags) => {
    printText(await generateMapping(files, await readFlags(generateOptions, flags)));
  });
  const check = mapping
    .command('check')
    .description('find unknown columns, bad SQL and values that would fail, and write nothing')
    .usage('[options] [PROPERTIES] [MAPPING] [INPUT...]')
    .argument('[files...]');
  addJsonFlag(addFlags(check, checkMappingOptions)).action(runCheck);
}

async function runCheck(files: string[], flags: Flags): Promise<void> {
  const result = await watchJob(await readFlags(checkMappingOptions, flags), (job) => checkMapping(files, job));
  const findings = [...result.problems.map(describeProblem), ...result.disagreements.map(describeDisagreement)];
  print(flags.json ? JSON.stringify(result) : [...findings, summary(result)].join('\n\n'));
  if (result.problems.length > 0) process.exitCode = 1;
}

function describeProblem({ code, message, count = 1, ...details }: Problem): string {
  const more = count > 1 ? ` ${grouped(count - 1)} more like it.` : '';
  return describeError(new QuadrilleError(code, message + more, details));
}

function describeDisagreement({ mapping, predicate, subjects, subject, values }: Disagreement): string {
  const example = `${subject} has ${values.map((value) => value.slice(0, 200)).join(' and ')}`;
  return `In mapping ${mapping}, rows that share a subject disagree on ${predicate}, for ${counted(subjects, 'subject')}: ${example}.`;
}

function summary({ problems, rows, triples, skipped, rejects }: MappingCheck): string {
  const counts = triplesFromRows({ triples, rows });
  if (problems.length === 0) return `No problems: ${counts}.`;
  const found = counted(problems.length, 'problem');
  return rejects
    ? `${found}. Without the ${badValues(skipped)}: ${counts}. See ${rejects}`
    : `${found}. The values are checked once the mapping is right.`;
}
