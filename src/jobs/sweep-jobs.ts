import { type HomeOption, homeFolder } from '../files/home.js';
import { abandonedJobs, endJob, removeUnborn } from './journal/end-job.js';
import { type Journal, jobNames } from './journal/journal.js';
import type { Resumer } from './resumer.js';
import { discardPoint } from './resumer.js';

const keptMs = 7 * 24 * 3600_000;

/**
 * Ends the abandoned jobs that have nothing to resume from or are a week old, or else all of them. A store that cannot
 * be reached keeps its staging graphs until the next job on that graph.
 */
export async function sweepJobs(resumer: Resumer, options: HomeOption & { readonly all?: boolean }): Promise<void> {
  const home = homeFolder(options);
  const discard = (journal: Journal): Promise<string> =>
    discardPoint(resumer, journal, { home, retries: 0, timeoutSeconds: 60 }).catch(() => '');
  for (const name of await jobNames(home, 'unfinished')) await removeUnborn(home, name).catch(() => {});
  for (const { name, state, started, ended, resumePoint } of await abandonedJobs(home)) {
    const kept = resumePoint !== undefined && state !== 'superseded';
    if (kept && !options.all && Date.now() - Date.parse(ended ?? started) < keptMs) continue;
    await endJob(home, name, kept ? 'expired' : state === 'running' ? 'dead' : state, discard).catch(() => {});
  }
}
