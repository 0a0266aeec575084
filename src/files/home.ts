import { resolve } from 'node:path';
import envPaths from 'env-paths';

export interface HomeOption {
  /** Where state lives. Default: `$QUADRILLE_HOME`, else the platform's data folder. */
  readonly home?: string;
}

export function homeFolder({ home }: HomeOption = {}): string {
  return resolve(home || process.env.QUADRILLE_HOME || envPaths('quadrille', { suffix: '' }).data);
}
