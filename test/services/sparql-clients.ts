import { createRequire } from 'node:module';
import { join } from 'node:path';
import { installFromPip, installOnce, run } from './install.js';
import { installFolder } from './service.js';

/** The newest releases that run on Node 20. Comunica is several hundred packages, so they stay out of ours. */
const packages = ['stardog@8.1.0', '@comunica/query-sparql@4.5.0'];
const folder = (): string => installFolder('sparql-clients');

/** Other people's SPARQL clients. `start` gives a function that loads one. */
export const sparqlClients = {
  name: 'sparql-clients',
  install: () =>
    installOnce(folder(), packages, [
      'npm',
      'install',
      '--prefix',
      folder(),
      '--ignore-scripts',
      '--no-audit',
      '--no-fund',
    ]),
  start: async () => ({ load: createRequire(join(folder(), 'package.json')), stop: async () => {} }),
};

/** Stardog's Python client. `start` gives a function that runs a program with it, and gives what that prints. */
export const pystardog = {
  name: 'pystardog',
  install: () => installFromPip(installFolder('pystardog'), ['pystardog==0.21.0']),
  start: async () => ({
    async python(program: string, ...args: string[]): Promise<string> {
      const env = { ...process.env, PYTHONPATH: installFolder('pystardog'), no_proxy: '*' };
      return (await run('python3', ['-c', program, ...args], { env })).stdout;
    },
    stop: async () => {},
  }),
};
