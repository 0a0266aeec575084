import { once } from 'node:events';
import type { Command } from 'commander';
import { describeError, proxyToken, startProxy } from '../src/index.js';
import { bytes, duration, list, wholeNumber } from './flag-values.js';
import { print } from './print.js';
import { readFlags } from './read-flags.js';

export function addServeCommand(program: Command): void {
  program
    .command('serve')
    .description('serve each target as a SPARQL endpoint that runs jobs, and the jobs page')
    .option('--port <number>', 'the port, or 0 for a free one (default: 5821)', wholeNumber(0))
    .option('--host <address>', 'where to listen (default: 127.0.0.1)')
    .option('--allow-host <name>', 'another name by which clients reach the proxy (repeatable)', list)
    .option('--allow-origin <url>', 'a site whose pages may use the endpoints (repeatable)', list)
    .option('--refresh-interval <time>', 'refresh the caches that have no interval of their own, such as 15m', duration)
    .option('--prefixes <file>', 'a Turtle file of prefixes that updates and mappings do not declare')
    .option('--max-body <size>', 'the largest request (default: 32MB)', bytes)
    .option('--query-timeout <time>', 'stop a query that takes longer, such as 30s (default: no limit)', duration)
    .option('--max-jobs <count>', 'how many jobs run at once (default: 4)', wholeNumber(1))
    .option('--memory-limit <size>', "each job's memory (default: its share of half of the machine)")
    .option('--work-dir <dir>', 'where spools and spilled data go')
    .option('--grace <time>', 'how long a shutdown waits before it cancels jobs (default: 30s)', duration)
    .option('--show-token', "print the proxy's token, and exit")
    .action(async ({ showToken, allowHost, allowOrigin, refreshInterval, maxBody, queryTimeout, grace, ...flags }) => {
      if (showToken) return print(await proxyToken());
      const stop = new AbortController();
      const abort = (): void => stop.abort();
      const stopped = once(stop.signal, 'abort');
      const proxy = await startProxy({
        ...(await readFlags(flags)),
        allowedHosts: allowHost,
        allowedOrigins: allowOrigin,
        refreshSeconds: refreshInterval,
        maxBodyBytes: maxBody,
        queryTimeoutSeconds: queryTimeout,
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
