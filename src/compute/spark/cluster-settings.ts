import type { Settings } from '../../sql/cluster-engine.js';

const ours = /^spark\.(master|home|remote(\..*)?|staging\.dir|post\.parallelism)$/;

/** The `spark.*` properties that are Spark's own. */
export const clusterSettings = (properties: Settings): [key: string, value: string][] =>
  Object.entries(properties).filter(([key]) => key.startsWith('spark.') && !ours.test(key));
