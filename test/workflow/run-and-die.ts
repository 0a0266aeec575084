import { runWorkflow } from '../../src/index.js';

// Runs a workflow, and kills itself in the middle of the named step.
const [file, step] = process.argv.slice(2);
await runWorkflow(file, {
  onEvent(event) {
    const inSecondPart = event.kind === 'partition' && event.run === step && event.partition === 1 && !event.done;
    const afterSending = event.kind === 'phase' && event.phase === `${step}: counting`;
    if (inSecondPart) setImmediate(() => process.kill(process.pid, 'SIGKILL'));
    if (afterSending) process.kill(process.pid, 'SIGKILL');
  },
});
