import { afterAll } from 'vitest';
import { openLocalEngine } from '../../src/compute/open-engine.js';
import { quadLine } from '../../src/relation/quads/quads.js';
import { scratch } from './scratch.js';

/** A local engine that lasts for the test file. */
export async function testEngine() {
  const engine = await openLocalEngine({ workDir: scratch()() });
  afterAll(() => engine.close());
  return engine;
}

/** `Quads` from rows of canonical terms. A row of three is in the default graph. */
export function quadsOf({ dialect }, rows: string[][]) {
  const values = (rows.length > 0 ? rows : [['', '', '']]).map(([s, p, o, g = '']) => [s, p, o, g].map(dialect.text));
  return {
    select: `SELECT * FROM (VALUES (${values.join('), (')})) AS given(s, p, o, g) WHERE ${rows.length > 0}`,
  };
}

/** Sorted N-Quads lines, with repeats. */
export async function linesOf(engine, { select }) {
  const rows = await engine.query(`SELECT ${quadLine} AS line FROM (${select}) AS quads`);
  return rows.map((row) => row.line).sort();
}

export const asLines = (rows: string[][]) => rows.map((row) => `${row.filter(Boolean).join(' ')} .`).sort();
