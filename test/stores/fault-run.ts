import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished } from 'vitest';
import { spawnCli } from '../support/cli.js';
import { expectSameGraph, sortedLines } from '../support/graphs.js';
import { scratch } from '../support/scratch.js';
import { type Fault, faultProxy } from './fault-proxy.js';
import { contents, leftovers } from './people.js';

const faults: readonly Fault[] = ['drop', 'cut', 'lose', 'lose', 429, 503];

function seeded(seed: number) {
  let draws = 0;
  return () => createHash('sha256').update(`${seed} ${draws++}`).digest().readUInt32BE() / 2 ** 32;
}

/** A store may label its blank nodes anew in each result. */
const unlabelled = (quads: string) => sortedLines(quads.replace(/_:\w+/g, '_:')).join('\n');

export type Round = Awaited<ReturnType<typeof openRound>>;

/** A home, and a proxy before each store. */
export async function openRound(stores, seed: number, tally: Record<string, number>) {
  const random = seeded(seed);
  const home = scratch()('home');
  const count = (event: string) => {
    tally[event] = (tally[event] ?? 0) + 1;
  };
  const proxies = await Promise.all(stores.map(faultProxy));
  onTestFinished(async () => void (await Promise.all(proxies.map((proxy) => proxy.close()))));
  let onRequest = () => {};

  function startFaults() {
    for (const proxy of proxies) {
      proxy.answered = () => onRequest();
      proxy.decide = () => {
        onRequest();
        if (random() > 0.12) return undefined;
        const fault = faults[Math.floor(random() * faults.length)];
        count(String(fault));
        return fault;
      };
    }
  }

  return {
    home,
    count,
    urls: proxies.map(({ store }) => store.url as string),
    chance: (odds: number) => random() < odds,

    /** Kills the command up to 20 ms after one of its first `moments` for each store: a request, or its answer. */
    async runAndKill(args: string[], moments: number) {
      const child = spawnCli(args, { env: { ...process.env, QUADRILLE_HOME: home } });
      const errors = text(child.stderr);
      let left = Math.floor(random() * moments * stores.length);
      const delay = random() < 0.5 ? 0 : random() * 20;
      onRequest = () => void (left-- === 0 && setTimeout(() => child.kill('SIGKILL'), delay));
      const [status, signal] = await once(child, 'close');
      onRequest = () => {};
      count(signal ? 'kills' : 'finished before the kill');
      if (!signal) expect(status, await errors).toBe(0);
    },

    /** While `work` runs, a reader of each store must see its old part and then its new one, and nothing else. */
    async underFaults(
      graphs: string[],
      old: string,
      fresh: string,
      work: (isOld: () => Promise<boolean>) => Promise<void>,
    ) {
      const read = () => Promise.all(stores.map((store) => contents(store, ...graphs)));
      const first = await read();
      expectSameGraph(first.join(''), old);
      const histories = first.map((part) => [unlabelled(part)]);
      let reading = true;
      const reader = (async () => {
        for (; reading; await sleep(25)) {
          for (const [at, part] of (await read()).map(unlabelled).entries())
            if (part !== histories[at].at(-1)) histories[at].push(part);
          count('reads');
        }
      })();
      startFaults();
      try {
        await work(async () => unlabelled((await read()).join('')) === unlabelled(old));
      } finally {
        reading = false;
        await reader;
      }
      const last = await read();
      expectSameGraph(last.join(''), fresh);
      for (const [at, store] of stores.entries()) {
        expect([[], [unlabelled(last[at])]]).toContainEqual(histories[at].slice(1));
        expect(await leftovers(store)).toEqual([]);
      }
    },
  };
}
