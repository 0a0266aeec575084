import { assetPath } from '../../files/asset-path.js';

export const runnerModule = 'quadrille_runner';

export const runnerPath = (): string => assetPath(`${runnerModule}.py`);
