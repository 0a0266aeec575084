import pLimit from 'p-limit';
import type { LocalEngine } from '../../compute/compute.js';

/** The same engine, for writers that run side by side. It takes one statement at a time, so theirs queue. */
export function takingTurns(engine: LocalEngine): LocalEngine {
  const turn = pLimit(1);
  const queued: Pick<LocalEngine, 'run' | 'query' | 'copy'> = {
    run: (statement) => turn(() => engine.run(statement)),
    query: (select) => turn(() => engine.query(select)),
    copy: (select, path, options) => turn(() => engine.copy(select, path, options)),
  };
  return Object.assign(Object.create(engine), queued);
}
