import { randomUUID } from 'node:crypto';
import {
  CancelJobRunCommand,
  EMRServerlessClient,
  GetJobRunCommand,
  StartJobRunCommand,
} from '@aws-sdk/client-emr-serverless';
import { S3Client } from '@aws-sdk/client-s3';
import { CreateSecretCommand, DeleteSecretCommand, SecretsManagerClient } from '@aws-sdk/client-secrets-manager';
import { QuadrilleError } from '../../../errors/quadrille-error.js';
import type { Settings } from '../../../sql/cluster-engine.js';
import { clusterSettings } from '../cluster-settings.js';
import type { Launch } from '../session.js';
import { jobFolder } from '../shelf.js';
import { launchOn } from './mailbox-session.js';
import { type Platform, type RemoteRun, requireKeys } from './platform.js';
import { s3Shelf } from './s3-shelf.js';

const aws = 'stardog.external.aws';
const emrKey = 'stardog.external.emr-serverless';
const endStates = ['SUCCESS', 'FAILED', 'CANCELLED'];

/** One job run for each mapping, all under the job's name. */
export const launchEmrServerless: Launch = async (properties, options) => {
  const keys = requireKeys('EMR Serverless', properties, {
    [`${aws}.region` as const]: "the application's region",
    [`${emrKey}.application.id` as const]: 'a Spark application',
    [`${emrKey}.execution.role.arn` as const]: 'the role that the job runs as',
    'spark.staging.dir': 'an s3:// folder that you and that role can write',
  });
  if (!/^s3a?:\/\/[^/]/.test(keys['spark.staging.dir'])) {
    throw new QuadrilleError('bad-compute', 'On EMR Serverless, spark.staging.dir must be an s3:// folder.');
  }
  const config = clientConfig(properties);
  const emr = explained(new EMRServerlessClient(config));
  const s3 = explained(new S3Client({ ...config, forcePathStyle: config.endpoint !== undefined }));
  const vault = explained(new SecretsManagerClient(config));
  const applicationId = keys[`${emrKey}.application.id`];
  const secrets: string[] = [];

  const platform: Platform = {
    name: 'EMR Serverless',
    folder: jobFolder(keys['spark.staging.dir'], options.id),
    shelf: s3Shelf(s3),
    async start({ script, jars, mailbox, mapping, token }) {
      const labels = Object.entries({ ...options.labels, mapping }).map(([key, value]) => `--${key}=${value ?? ''}`);
      const settings = Object.fromEntries(clusterSettings(properties));
      if (jars.length > 0) settings['spark.jars'] = [settings['spark.jars'] ?? [], jars].flat().join(',');
      const { jobRunId } = await emr.send(
        new StartJobRunCommand({
          applicationId,
          executionRoleArn: keys[`${emrKey}.execution.role.arn`],
          name: options.name.slice(0, 256),
          clientToken: token,
          // The default of twelve hours would cut a long job short. A runner whose client is gone ends by itself.
          executionTimeoutMinutes: 0,
          jobDriver: {
            sparkSubmit: {
              entryPoint: script,
              entryPointArguments: ['--mailbox', mailbox, '--secrets', `aws:${config.region}`, ...labels],
            },
          },
          configurationOverrides: {
            applicationConfiguration: [{ classification: 'spark-defaults', properties: settings }],
          },
        }),
      );
      return remoteRun(emr, applicationId, jobRunId as string);
    },
    async keepSecret(value) {
      const Name = `quadrille/${options.id}/${randomUUID()}`;
      await vault.send(new CreateSecretCommand({ Name, SecretString: value }));
      secrets.push(Name);
      return Name;
    },
    async close() {
      for (const SecretId of secrets)
        await vault.send(new DeleteSecretCommand({ SecretId, ForceDeleteWithoutRecovery: true }));
    },
  };
  return launchOn(platform, options);
};

/** Without keys in the properties, the SDK finds credentials in its usual places. */
function clientConfig(properties: Settings) {
  const [accessKeyId, secretAccessKey, sessionToken, region, endpoint] = [
    'access.key',
    'secret.key',
    'session.token',
    'region',
    'endpoint',
  ].map((key) => properties[`${aws}.${key}`] || undefined);
  const credentials = accessKeyId && secretAccessKey ? { accessKeyId, secretAccessKey, sessionToken } : undefined;
  return { region, endpoint, credentials, maxAttempts: 6 };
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
    { step: 'initialize' },
  );
  return client;
}

function remoteRun(emr: EMRServerlessClient, applicationId: string, jobRunId: string): RemoteRun {
  return {
    id: jobRunId,
    async outcome() {
      const { jobRun } = await emr.send(new GetJobRunCommand({ applicationId, jobRunId }));
      return endStates.includes(jobRun?.state ?? '')
        ? [jobRun?.state, jobRun?.stateDetails].filter(Boolean).join('. ')
        : undefined;
    },
    async cancel() {
      await emr.send(new CancelJobRunCommand({ applicationId, jobRunId }));
    },
  };
}
