#!/usr/bin/env node
import { CommanderError, program } from 'commander';
import packageJson from '../package.json' with { type: 'json' };
import { describeError, toQuadrilleError } from '../src/index.js';
import { addCacheCommands } from './cache.js';
import { addDataSourceCommands } from './data-source.js';
import { addJobCommands } from './job.js';
import { addMappingCommands } from './mapping.js';
import { addPipeCommand } from './pipe.js';
import { addQueryCommands } from './query.js';
import { addRunCommand } from './run.js';
import { addServeCommand } from './serve.js';
import { fromStardogSpelling } from './stardog-spelling.js';
import { addTargetCommands } from './target.js';
import { addVirtualCommands } from './virtual.js';
import { addVirtualImportCommand } from './virtual-import.js';

program.name('quadrille').description(packageJson.description).version(packageJson.version);
program.enablePositionalOptions().exitOverride();

const virtual = program.command('virtual').description('import, register and list virtual graphs');
addVirtualImportCommand(virtual);
addVirtualCommands(virtual);
addDataSourceCommands(program);
addTargetCommands(program);
addMappingCommands(program);
addCacheCommands(program);
addJobCommands(program);
addQueryCommands(program);
addServeCommand(program);
addPipeCommand(program);
addRunCommand(program);

// A reader such as `head` may leave early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

try {
  await program.parseAsync(fromStardogSpelling(process.argv.slice(2)), { from: 'user' });
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  } else {
    console.error(`error: ${describeError(error)}`);
    if (process.env.QUADRILLE_DEBUG) console.error(error);
    process.exitCode = toQuadrilleError(error).kind === 'usage' ? 2 : 1;
  }
}
