import { once } from 'node:events';
import type { Command } from 'commander';
import { describeError, proxyToken, startProxy } from '../src/index.js';
import { proxyOptions } from '../src/options/proxy.js';
import { duration } from './flag-values.js';
import { addFlags, readFlags } from './flags.js';
import { print } from './print.js';

export function addServeCommand(program: Command): void {
  addFlags(program.command('serve'), proxyOptions)
    .description('serve each target as a SPARQL endpoint that runs jobs, and the jobs page')
    .option('--grace <time>', 'how long a shutdown waits before it cancels jobs (default: 30s)', duration)
    .option('--show-token', "print the proxy's token, and exit")
    .action(async ({ showToken, grace, ...flags }) => {
      if (showToken) return print(await proxyToken());
      const stop = new AbortController();
      const abort = (): void => stop.abort();
      const stopped = once(stop.signal, 'abort');
      const proxy = await startProxy({
        ...(await readFlags(proxyOptions, flags)),
        onError: (error) => console.error(`error: ${describeError(error)}`),
      });
      process.on('SIGINT', abort).on('SIGTERM', abort);
      console.error(
        [
          `Listening on ${proxy.url}`,
          `Each target is a SPARQL endpoint, such as ${proxy.url}/local/sparql`,
          'The jobs page takes the token as its password: quadrille serve --show-token',
        ].join('\n'),
      );
      await stopped;
      // From here on, a signal ends the process at once.
      process.off('SIGINT', abort).off('SIGTERM', abort);
      console.error('Shutting down.');
      await proxy.close(grace);
    });
}
