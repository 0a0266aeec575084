import { join } from 'node:path';
import { installFromPip } from './install.js';
import { freePort, installFolder, launch, serviceFolder } from './service.js';
import { answers, type StoreService } from './store.js';

const version = '0.5.13';
export const oxigraphProgram = (): string => join(installFolder('oxigraph'), 'bin', 'oxigraph');

export interface OxigraphOptions {
  /** More arguments of `oxigraph serve`. */
  readonly flags?: readonly string[];
  /** Where the database goes. Default: a temporary folder. */
  readonly location?: string;
  /** Runs it with no `--location`. */
  readonly memory?: boolean;
  readonly port?: number;
  /** A command that runs the server's own. */
  readonly under?: readonly string[];
}

/** Oxigraph's own server, on RocksDB. */
export const oxigraph: StoreService<OxigraphOptions> = {
  name: 'oxigraph',
  install: () => installFromPip(installFolder('oxigraph'), [`oxigraph==${version}`]),
  async start({ flags = [], location = 'data', memory, port, under = [] } = {}) {
    const address = `127.0.0.1:${port ?? (await freePort())}`;
    const url = `http://${address}`;
    const storage = memory ? [] : ['--location', location];
    const [command = '', ...args] = [...under, oxigraphProgram(), 'serve', ...storage, '--bind', address, ...flags];
    const { stop } = await launch(command, args, {
      folder: serviceFolder('oxigraph'),
      ready: () => answers(`${url}/query`),
    });
    return { url, connection: {}, query: `${url}/query`, update: `${url}/update`, graphStore: `${url}/store`, stop };
  },
};
