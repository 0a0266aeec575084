import type { Properties } from '../sources/source.js';
import { catalogSection } from './catalog.js';

/** A source or a compute. Its properties are as written: pass them through `resolveSecrets` at use. */
export interface DataSource {
  readonly name: string;
  readonly properties: Properties;
}

export const dataSources = catalogSection<DataSource>({
  noun: 'data source',
  addCommand: 'data-source add -n NAME PROPERTIES',
});
