import { QuadrilleError } from '../../errors/quadrille-error.js';
import { redactSecrets } from '../../errors/redact-secrets.js';
import type { Read } from '../../plan/read.js';
import type { LoadOptions } from '../source.js';

/** Names the mapping in an error that came from Spark. */
export const readFailure =
  ({ mappings }: Read, { properties }: Pick<LoadOptions, 'properties'>) =>
  (error: unknown): never => {
    if (!(error instanceof QuadrilleError && error.message.startsWith('Spark failed: '))) throw error;
    const { code, message, kind, hint } = error;
    const reason = redactSecrets(message.slice('Spark failed: '.length), properties);
    throw new QuadrilleError(code, `Mapping ${mappings[0]} cannot read its source on Spark: ${reason}`, { kind, hint });
  };
