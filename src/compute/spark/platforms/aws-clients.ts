import { EMRServerlessClient } from '@aws-sdk/client-emr-serverless';
import { S3Client } from '@aws-sdk/client-s3';
import { SecretsManagerClient } from '@aws-sdk/client-secrets-manager';
import { QuadrilleError } from '../../../errors/quadrille-error.js';
import type { Settings } from '../../frame.js';

export const aws = 'stardog.external.aws';

export interface AwsClients {
  readonly emr: EMRServerlessClient;
  readonly s3: S3Client;
  readonly vault: SecretsManagerClient;
}

/** Without keys in the properties, the SDK finds credentials in its usual places. */
export function awsClients(properties: Settings): AwsClients {
  const [accessKeyId, secretAccessKey, sessionToken, region, endpoint] = [
    'access.key',
    'secret.key',
    'session.token',
    'region',
    'endpoint',
  ].map((key) => properties[`${aws}.${key}`] || undefined);
  if (!accessKeyId !== !secretAccessKey) {
    throw new QuadrilleError('bad-compute', `${aws}.access.key and ${aws}.secret.key go together.`, {
      hint: "Give both, or neither to use the AWS SDK's usual credentials.",
    });
  }
  const credentials = accessKeyId && secretAccessKey ? { accessKeyId, secretAccessKey, sessionToken } : undefined;
  // The warning is about later releases of the SDK than the one that we pin.
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= 'true';
  // By default the SDK waits for ever on a silent connection.
  const requestHandler = { connectionTimeout: 30_000, socketTimeout: 300_000 };
  const config = { region, endpoint, credentials, maxAttempts: 8, requestHandler };
  return {
    emr: explained(new EMRServerlessClient(config)),
    s3: explained(new S3Client({ ...config, forcePathStyle: endpoint !== undefined, followRegionRedirects: true })),
    vault: explained(new SecretsManagerClient(config)),
  };
}

/** Makes a client's failures our own errors. */
function explained<Client extends EMRServerlessClient | S3Client | SecretsManagerClient>(client: Client): Client {
  (client as S3Client).middlewareStack.add(
    (next, { commandName }) =>
      (request) =>
        next(request).catch((cause: Error & { $metadata?: { httpStatusCode?: number } }) => {
          const denied = cause.$metadata?.httpStatusCode === 403 || /AccessDenied|Expired|Credentials/.test(cause.name);
          const message = `AWS failed ${commandName?.replace(/Command$/, '')}: ${cause.name}: ${cause.message}`;
          throw new QuadrilleError(denied ? 'compute-login' : 'compute-failed', message, {
            hint: denied
              ? `Check the ${aws}.* keys, and their rights to EMR Serverless, S3 and Secrets Manager.`
              : undefined,
          });
        }),
    // Outermost, so that the SDK's own handling of redirects still sees its errors.
    { step: 'initialize', priority: 'high' },
  );
  return client;
}
