import { type SpawnOptions, spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';

export interface Timing {
  readonly seconds: number;
  /** The largest resident size of any one process. */
  readonly peakBytes?: number;
}

/** Times a whole process, under GNU time for its memory. Throws if it fails. */
export async function timeProcess(
  command: readonly string[],
  options: SpawnOptions = {},
): Promise<Timing & { readonly stdout: string }> {
  const start = performance.now();
  const child = spawn('time', ['-f', 'peak %M', ...command], { ...options, stdio: ['ignore', 'pipe', 'pipe'] });
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  const seconds = (performance.now() - start) / 1000;
  if (status !== 0) throw new Error(`${command.join(' ')} failed:\n${stderr.slice(-3000)}`);
  return { seconds, peakBytes: Number(/peak (\d+)\n$/.exec(stderr)?.[1]) * 1024, stdout };
}
