import { QuadrilleError } from '../../../errors/quadrille-error.js';
import type { Launch, SessionOptions } from '../session.js';
import { jobFolder } from '../shelf.js';
import { type DatabricksApi, databricksApi, errorCode } from './databricks-api.js';
import { dbfsShelf, volumeShelf, withoutScheme } from './databricks-shelves.js';
import { launchOn } from './mailbox-session.js';
import { type Platform, type RemoteRun, type RunRequest, requireKeys } from './platform.js';

/** DBFS is open to everyone in the workspace, so the staging folder has no default. */
const stagingHint = 'a folder that only you can use: /Volumes/CATALOG/SCHEMA/VOLUME/..., or dbfs:/...';

/** One Databricks job, with one task of the same name, on an existing cluster. */
export const launchDatabricks: Launch = async (properties, options) => {
  const keys = requireKeys('Databricks', properties, {
    'external.compute.host.name': "the workspace's host",
    'databricks.cluster.id': 'the cluster that runs the job',
    'spark.staging.dir': stagingHint,
  });
  const api = databricksApi(keys['external.compute.host.name'], properties);
  const root = withoutScheme(keys['spark.staging.dir']);
  if (!root.startsWith('/')) {
    throw new QuadrilleError('bad-compute', 'Databricks Jobs cannot stage in this spark.staging.dir.', {
      hint: `Give ${stagingHint}.`,
    });
  }
  const isVolume = root.startsWith('/Volumes/');
  /** Python on the driver reads both kinds of storage as mounted folders. */
  const mounted = (path: string): string => `${isVolume ? '' : '/dbfs'}${withoutScheme(path)}`;
  const forTask = (path: string): string => (isVolume ? withoutScheme(path) : path);

  let jobId: number | undefined;
  let jarCount = 0;
  const secrets = secretScope(api, options.id);
  const platform: Platform = {
    name: 'Databricks',
    folder: jobFolder(`dbfs:${root}`, options.id),
    shelf: isVolume ? volumeShelf(api) : dbfsShelf(api),
    async start(request) {
      const files = { ...request, script: forTask(request.script), jars: request.jars.map(forTask) };
      const settings = jobSettings(options, keys['databricks.cluster.id'], files);
      if (jobId !== undefined && jarCount !== request.jars.length) {
        await api('POST', '/api/2.2/jobs/reset', { data: { job_id: jobId, new_settings: settings } });
      }
      jobId ??= (await api<{ job_id: number }>('POST', '/api/2.2/jobs/create', { data: settings, once: true })).job_id;
      jarCount = request.jars.length;
      const parameters = { mapping: label(request.mapping), mailbox: mounted(request.mailbox) };
      const data = { job_id: jobId, job_parameters: parameters, idempotency_token: request.token };
      return remoteRun(api, (await api<{ run_id: number }>('POST', '/api/2.2/jobs/run-now', { data })).run_id);
    },
    ...secrets,
  };
  return launchOn(platform, options);
};

/** Parameters are short ASCII, and braces in them would be read as references. */
const label = (text = ''): string => text.replace(/[^ -z|~]+/g, (odd) => encodeURIComponent(odd)).slice(0, 1000);

function jobSettings({ name, id, labels }: SessionOptions, cluster: string, { script, jars }: RunRequest): object {
  const { source, target, graph } = labels;
  const parameters = Object.entries({ source, target, graph, mapping: '', mailbox: '' });
  return {
    name,
    max_concurrent_runs: 1,
    parameters: parameters.map(([key, value]) => ({ name: key, default: label(value) })),
    tasks: [
      {
        task_key: name.replace(/[^\w-]/g, '_').slice(0, 100),
        existing_cluster_id: cluster,
        libraries: jars.map((jar) => ({ jar })),
        spark_python_task: {
          python_file: script,
          parameters: ['--mailbox', '{{job.parameters.mailbox}}', '--secrets', `databricks:${id}`],
        },
      },
    ],
  };
}

interface RunState {
  readonly status?: { readonly state?: string; readonly termination_details?: { code?: string; message?: string } };
  readonly tasks?: readonly { readonly run_id: number }[];
}

function remoteRun(api: DatabricksApi, id: number): RemoteRun {
  return {
    id: String(id),
    async outcome() {
      const { status, tasks } = await api<RunState>('GET', '/api/2.2/jobs/runs/get', { params: { run_id: id } });
      if (status?.state !== 'TERMINATED') return undefined;
      const { code, message } = status.termination_details ?? {};
      if (code === 'SUCCESS') return code;
      const params = { run_id: tasks?.at(-1)?.run_id };
      const output = await api<{ error?: string }>('GET', '/api/2.2/jobs/runs/get-output', { params }).catch(
        () => undefined,
      );
      return [code, message, output?.error].filter(Boolean).join('. ');
    },
    cancel: () => api('POST', '/api/2.2/jobs/runs/cancel', { data: { run_id: id } }),
  };
}

/** A scope of the job's own, which only its creator can read. */
function secretScope(api: DatabricksApi, scope: string): Pick<Platform, 'keepSecret' | 'close'> {
  const call = (action: string): Promise<void> => api('POST', `/api/2.0/secrets/scopes/${action}`, { data: { scope } });
  let count = 0;
  return {
    async keepSecret(value) {
      if (count === 0) {
        await call('create').catch(async (error) => {
          if (errorCode(error) !== 'RESOURCE_ALREADY_EXISTS') throw error;
          // A killed attempt left it. Making it anew ensures that nobody else was given access.
          await call('delete');
          await call('create');
        });
      }
      const key = `secret-${count++}`;
      await api('POST', '/api/2.0/secrets/put', { data: { scope, key, string_value: value } });
      return key;
    },
    async close() {
      if (count > 0) await call('delete');
    },
  };
}
