import type { FileFormat } from '../format.js';

export const parquet: FileFormat = {
  names: ['Parquet'],
  extensions: ['parquet'],
  kinds: ['csv'],
  // A text may start with PAR1 too, but no control character follows it there.
  isMarked: ({ start }) => /^50415231(?!0[9ad])[01]/.test(start),
  takes: () => false,
  describe: async (file, _, engine) => (await import('./describe-parquet.js')).describeParquet(file, engine),
  load: async (load) => (await import('./load-parquet.js')).loadParquet(load),
};
