import { randomUUID } from 'node:crypto';
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { QuadrilleError } from '../../../errors/quadrille-error.js';
import type { Frame } from '../../../sql/cluster-engine.js';
import type { TextRow } from '../../../sql/engine.js';
import { type Answer, planText, rowsOf } from '../runner-answer.js';
import { runnerPath } from '../runner-module.js';
import type { Launched, SessionOptions, SparkSession, Step } from '../session.js';
import type { Platform, RemoteRun } from './platform.js';

/** The runner ends by itself after five minutes without a new beat. */
const heartbeatMs = 30_000;
const statusEveryMs = 2000;
const endWaitMs = 120_000;

export const launchOn = (platform: Platform, options: SessionOptions): Launched => ({
  session: new MailboxSession(platform, options),
  staging: { folder: platform.folder, shelf: platform.shelf },
});

interface Run {
  readonly remote: RemoteRun;
  readonly mailbox: string;
  readonly heartbeat: NodeJS.Timeout;
  /** How many plans it was sent, and how many of the session's definitions. */
  plans: number;
  definitions: number;
  /** Of its latest plan. A run that ends after a failure shows as failed on the platform. */
  state: 'busy' | 'done' | 'failed';
}

/**
 * Talks to the runner through files on the staging storage. All rows are kept there too, so a new run needs only
 * the settings and views of the one before.
 */
class MailboxSession implements SparkSession {
  private readonly definitions: Step[] = [];
  private readonly jars = new Map<string, string>();
  private readonly secretNames = new Map<string, string>();
  private mapping: string | undefined;
  private run: Run | undefined;

  constructor(
    private readonly platform: Platform,
    private readonly options: SessionOptions,
  ) {}

  async perform(original: Step): Promise<TextRow[]> {
    const step = 'frame' in original ? { ...original, frame: await this.hideSecrets(original.frame) } : original;
    if (step.kind === 'configure' || step.kind === 'view' || step.kind === 'execute') {
      this.definitions.push(step);
      return [];
    }
    this.run ??= await this.startRun();
    const { run } = this;
    const number = run.plans++;
    const steps = [...this.definitions.slice(run.definitions), step];
    run.definitions = this.definitions.length;
    run.state = 'busy';
    await this.put(`${run.mailbox}/plan-${number}.json`, planText(steps));
    const answer = await this.awaitAnswer(run, `answer-${number}.json`);
    run.state = answer.error === undefined ? 'done' : 'failed';
    return rowsOf(answer);
  }

  /** A run takes its jars when it starts. */
  async addJar(path: string): Promise<void> {
    if (this.jars.has(path)) return;
    const staged = `${this.platform.folder}/jars/${this.jars.size}-${basename(path).replace(/[^\w.-]/g, '_')}`;
    await this.platform.shelf.upload(path, staged);
    this.jars.set(path, staged);
    await this.endRun(false);
  }

  async beginRun(mapping: string): Promise<void> {
    if (mapping !== (this.mapping ?? mapping)) await this.endRun(false);
    this.mapping = mapping;
  }

  async close(): Promise<void> {
    await this.endRun(this.options.signal.aborted).catch(this.warn('The run may still be going'));
    await this.platform.close().catch(this.warn("The job's secrets were not deleted"));
  }

  private warn(what: string): (error: Error) => void {
    return (error) => this.options.onNotice(`${what} on ${this.platform.name}: ${error.message}`);
  }

  private async startRun(): Promise<Run> {
    const { folder, shelf } = this.platform;
    const token = randomUUID();
    const script = `${folder}/${basename(runnerPath())}`;
    if (!(await shelf.list(folder)).includes(basename(script))) await shelf.upload(runnerPath(), script);
    const mailbox = `${folder}/runs/${token}`;
    const beat = (): Promise<void> => this.put(`${mailbox}/heartbeat.json`, JSON.stringify({ at: Date.now() }));
    await beat();
    const remote = await this.platform.start({
      script,
      jars: [...this.jars.values()],
      mailbox,
      mapping: this.mapping ?? '',
      token,
    });
    this.options.onNotice(`Started run ${remote.id} of ${this.options.name} on ${this.platform.name}.`);
    const heartbeat = setInterval(() => beat().catch(() => {}), heartbeatMs).unref();
    return { remote, mailbox, heartbeat, plans: 0, definitions: 0, state: 'done' };
  }

  private async endRun(cancel: boolean): Promise<void> {
    const { run } = this;
    if (!run) return;
    this.run = undefined;
    clearInterval(run.heartbeat);
    if (cancel || run.state === 'busy') await run.remote.cancel();
    else await this.put(`${run.mailbox}/plan-${run.plans}.json`, JSON.stringify({ end: run.state }));
    for (const started = Date.now(); (await run.remote.outcome()) === undefined; await pause(started)) {
      if (Date.now() - started > endWaitMs) return run.remote.cancel();
    }
  }

  private async awaitAnswer(run: Run, name: string): Promise<Answer> {
    const started = Date.now();
    for (let asked = started; ; await pause(started, this.options.signal)) {
      if ((await this.platform.shelf.list(run.mailbox)).includes(name)) {
        const answer = await this.get(`${run.mailbox}/${name}`);
        if (answer) return answer;
      }
      if (Date.now() - asked < statusEveryMs) continue;
      asked = Date.now();
      const outcome = await run.remote.outcome();
      if (outcome === undefined) continue;
      clearInterval(run.heartbeat);
      this.run = undefined;
      throw new QuadrilleError(
        'compute-failed',
        `Run ${run.remote.id} ended early on ${this.platform.name}: ${outcome}`,
        {
          hint: "The run's page on the platform has its log.",
        },
      );
    }
  }

  private async hideSecrets(frame: Frame): Promise<Frame> {
    const inner = 'input' in frame ? { ...frame, input: await this.hideSecrets(frame.input) } : frame;
    if (!('secrets' in inner) || !inner.secrets) return inner;
    const value = JSON.stringify(inner.secrets);
    const secretName = this.secretNames.get(value) ?? (await this.platform.keepSecret(value));
    this.secretNames.set(value, secretName);
    return { ...inner, secrets: undefined, ...{ secretName } };
  }

  private put(path: string, text: string): Promise<void> {
    return this.withFile(async (file) => {
      await writeFile(file, text);
      await this.platform.shelf.upload(file, path);
    });
  }

  /** A file that is not yet whole gives undefined. */
  private get(path: string): Promise<Answer | undefined> {
    return this.withFile(async (file) => {
      await this.platform.shelf.download(path, file);
      return readFile(file, 'utf8')
        .then(JSON.parse)
        .catch(() => undefined);
    });
  }

  private async withFile<Result>(use: (file: string) => Promise<Result>): Promise<Result> {
    await mkdir(this.options.spool, { recursive: true, mode: 0o700 });
    const file = join(this.options.spool, `${randomUUID()}.json`);
    return use(file).finally(() => rm(file, { force: true }));
  }
}

/** Asks often at first, then at a tenth of the time waited, up to every five seconds. */
const pause = (since: number, signal?: AbortSignal): Promise<void> =>
  sleep(Math.min(5000, 100 + (Date.now() - since) / 10), undefined, { signal });
