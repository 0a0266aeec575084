import { digest } from '../files/digest.js';
import type { Pipeline } from './pipeline.js';

/** Equal for pipelines that upload the same quads of the same input, whatever their layout and the files that they write. */
export function stepsIdentity(pipeline: Pipeline): string {
  return digest(
    JSON.stringify(pipeline, (key, value) => {
      if (key === 'place') return undefined;
      if (Array.isArray(value)) return value.filter((step) => step?.kind !== 'write');
      return value?.kind === 'upload' ? value.kind : value;
    }),
  );
}
