import { expect, it } from 'vitest';
import { commit } from '../../src/writeback/commit.js';

const [passing, hopeless] = [new Error('It is down.'), new Error('It refuses.')];

/** Commits to `a` and `b`. `hooks` run in the steps that they are named after, such as `stage b`. */
function run(
  hooks: Record<string, (signal: AbortSignal) => unknown> = {},
  { isTaken = false, cancel = new AbortController() } = {},
) {
  const steps: string[] = [];
  let taken = isTaken;
  const plan = {
    open(use, signal: AbortSignal) {
      const step = (name: string) => async () => {
        await hooks[name]?.(signal);
        signal.throwIfAborted();
        return steps.push(name) > 0;
      };
      return use([...'ab'].map((name) => ({ stage: step(`stage ${name}`), swap: step(`swap ${name}`) })));
    },
    async discard() {
      steps.push('discard');
      return 'It is gone.';
    },
    recovery: { keeps: (error) => error !== hopeless, outcome: () => 'It is kept.' },
    decision: {
      isTaken: () => taken,
      async take() {
        taken = steps.push('decide') > 0;
      },
    },
  };
  return commit(plan, cancel.signal).then(
    () => [...steps, 'done'],
    (error) => [...steps, error.message],
  );
}

const fails = (error: Error) => () => Promise.reject(error);

it('stages all, and records that, before it swaps any', async () =>
  expect(await run()).toEqual(['stage a', 'stage b', 'decide', 'swap a', 'swap b', 'done']));

it('lets the others stage, and keeps the write, where a resume could mend a failure', async () =>
  expect(await run({ 'stage a': fails(passing) })).toEqual(['stage b', 'It is down. It is kept.']));

it('stops the others, and discards once, where none could', async () => {
  const untilStopped = (signal: AbortSignal) => new Promise((stop) => signal.addEventListener('abort', stop));
  expect(await run({ 'stage a': untilStopped, 'stage b': fails(hopeless) })).toEqual([
    'discard',
    'It refuses. It is gone.',
  ]);
});

it('keeps a decided write while any participant could still finish', async () =>
  expect(await run({ 'swap a': fails(hopeless), 'swap b': fails(passing) }, { isTaken: true })).toEqual([
    'stage a',
    'stage b',
    'It is down. It is kept.',
  ]));

it.each([
  ['stage b', []],
  ['swap a', ['swap a', 'swap b']],
])('swaps all or none when it is cancelled in %s', async (step, swapped) => {
  const cancel = new AbortController();
  const steps = await run({ [step]: () => cancel.abort() }, { cancel });
  expect(steps.filter((name) => name.startsWith('swap'))).toEqual(swapped);
});
