// Replaces the default graph of the store in FOLDER again and again, by SIZE quads that all name one round.

import { openLocalEngine } from '../../src/compute/open-engine.js';
import { scanQuads } from '../../src/relation/quads/quad-relations.js';
import { writeEmbedded } from '../../src/writeback/embedded/write-embedded.js';

const [folder, workDir, size] = process.argv.slice(2);
const engine = await openLocalEngine({ workDir });
for (let round = 0; ; round++) {
  const select = `SELECT '<e:' || i || '>' AS s, '<e:p>' AS p, '"${process.pid} ${round}"' AS o, '' AS g FROM range(${size}) AS numbers(i)`;
  await writeEmbedded(engine, { relation: scanQuads({ kind: 'select', select }) }, folder, {
    mode: 'replace',
    graphs: [''],
    owner: '',
    allowShrink: false,
  });
  console.log(round);
}
