import { mkdir, readdir, rename, rm, stat } from 'node:fs/promises';
import { join as joinPath } from 'node:path';
import type { LocalEngine } from '../../compute/compute.js';
import { filter, group, join, project, window } from '../../relation/build.js';
import { hasBlankNode, type Quads, quadLine } from '../../relation/quads/quads.js';
import type { Relation } from '../../relation/relation.js';
import { column, expr } from '../../relation/scalar.js';
import { withBlankGroups } from './blank-groups.js';
import type { Contents, Part } from './manifest.js';

/** The size on disk at which a part is closed: large enough for loaders that pay by the file, and small enough to share out. */
export const partBytes = 64 << 20;

/** A statement that runs out of memory runs again, so it overwrites what it wrote. */
const gzippedLines = "FORMAT csv, HEADER false, QUOTE '', ESCAPE '', FORCE_QUOTE *, COMPRESSION gzip, OVERWRITE true";

/** Past 100 open files, DuckDB closes some and continues them in new ones, which would split a blank node. */
const partsAtOnce = 64;

const asLines = (quads: Relation): Relation => project(quads, { line: quadLine });

/** Fills the empty `folder` with parts of about `maxBytes` at most. No blank node is in two. */
export async function writeParts(
  engine: LocalEngine,
  { relation, lines, summary }: Quads,
  folder: string,
  maxBytes: number,
): Promise<Contents> {
  const parts: Part[] = [];
  const scratch = joinPath(folder, 'new');
  /** `write` fills a folder with files, each of which becomes a part. */
  const add = async (write: Writer): Promise<number> => {
    await mkdir(scratch);
    const rows = await write(scratch);
    for (const file of rows > 0 ? await filesIn(scratch) : []) {
      const name = `part-${String(parts.length).padStart(5, '0')}.nq.gz`;
      parts.push({ name, bytes: (await stat(file)).size });
      await rename(file, joinPath(folder, name));
    }
    await rm(scratch, { recursive: true });
    return rows;
  };
  const addGround = (rows: Relation): Promise<number> =>
    add((into) => engine.copy(rows, into, `${gzippedLines}, PER_THREAD_OUTPUT true, FILE_SIZE_BYTES ${maxBytes}`));

  if (summary?.blankQuads === 0) {
    await addGround(lines ?? asLines(relation));
    return { quads: summary.quads, parts };
  }
  // Quads that are yet to be counted may be read only once.
  const all = summary ? relation : await engine.hold(relation);
  let quads = await addGround(asLines(filter(all, expr`NOT ${hasBlankNode}`)));
  const blank = await engine.hold(filter(all, hasBlankNode));
  for (const write of await blankWriters(engine, blank, maxBytes)) quads += await add(write);
  return { quads, parts };
}

type Writer = (folder: string) => Promise<number>;

/** Packs whole groups of linked blank nodes into parts, by their text, since their size on disk is not known yet. */
async function blankWriters(engine: LocalEngine, quads: Relation, maxBytes: number): Promise<Writer[]> {
  const bytes = expr`sum(strlen(${quadLine}) + 1)`;
  const [sized] = await engine.query(group(quads, [], { bytes }));
  const total = Number(sized?.bytes ?? 0);
  // Each thread gets a part, unless they would be tiny.
  const each = Math.ceil(Math.min(maxBytes, Math.max(maxBytes / 4, total / engine.threads)));
  if (total <= each) return [(into) => engine.writeLines(asLines(quads), joinPath(into, 'all'), 'gzip')];

  const grouped = await withBlankGroups(engine, quads);
  const [root, part] = [column('root'), column('part')];
  const before = expr`sum(${column('bytes')}) OVER (ORDER BY ${root} ROWS UNBOUNDED PRECEDING) - ${column('bytes')}`;
  const places = window(group(grouped, ['root'], { bytes }), {
    placed: root,
    part: expr`CAST((${before}) // ${each} AS BIGINT)`,
  });
  const placed = await engine.hold(
    project(join('inner', grouped, places, [['root', 'placed']]), { line: quadLine, part }),
  );
  return Array.from({ length: Math.ceil(total / each / partsAtOnce) }, (_, batch) => async (into) => {
    const rows = filter(placed, expr`${part} // ${partsAtOnce} = ${batch}`);
    const count = await engine.copy(rows, into, `${gzippedLines}, PARTITION_BY (part)`);
    if ((await filesIn(into)).length !== (await readdir(into)).length) throw new Error('The engine split a part.');
    return count;
  });
}

async function filesIn(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  return entries.filter((entry) => entry.isFile()).map(({ parentPath, name }) => joinPath(parentPath, name));
}
