import type { Command } from 'commander';
import { type Prefixes, readPrefixes } from '../src/index.js';
import { wholeNumber } from './job-flags.js';

export interface GraphFlags {
  readonly prefixes?: string;
}

const collect = (names: string, earlier: readonly string[] = []): string[] => [...earlier, ...names.split(',')];

export function addSourceFlags(command: Command): Command {
  return command
    .option('-s, --data-source <name>', 'a registered data source')
    .option('--base <iri>', 'the base of relative IRIs');
}

/** The flags that say how a source and its mapping are read. */
export function addGraphFlags(command: Command): Command {
  return addSourceFlags(command)
    .option('-f, --format <language>', 'sms, sms2, sms1, r2rml or rml (default: told from the text)')
    .option('-c, --compute <name|file>', 'a registered compute, or its properties file (default: local)')
    .option('--allow-unbound <variable>', 'accept a variable that names no column (repeatable)', collect)
    .option('--prefixes <file>', 'a Turtle file of prefixes that the mapping does not declare')
    .option('--limit <rows>', 'read only the first rows of each source', wholeNumber(0));
}

export async function readGraphFlags({ prefixes }: GraphFlags): Promise<{ readonly prefixes: Prefixes | undefined }> {
  return { prefixes: prefixes === undefined ? undefined : await readPrefixes(prefixes) };
}
