import { QuadrilleError } from '../../errors/quadrille-error.js';

/** Some whole items of a document's list of nodes, by their offsets in bytes. */
export interface Run {
  readonly start: number;
  readonly end: number;
  readonly line: number;
}

/** With `head` before it and `tail` after it, each run is a document that says the same of its nodes. */
export interface Outline {
  readonly head: Buffer;
  readonly runs: readonly Run[];
  readonly tail: Buffer;
  readonly tailLine: number;
}

/** Oxigraph holds a document whole. This is the memory that it takes, as measured, for a byte and for a key or value. */
const byteCost = 4;
const itemCost = 450;
const runCost = 16e6;
/** The least fits in what a process may need beside its engine. WebAssembly has 4 GB. */
const budgets = { least: 300e6, most: 3e9 };

const [quote, backslash, lineFeed, comma, colon, openList, closeList, openObject, closeObject] =
  Buffer.from('"\\\n,:[]{}');
const opensGraph = /"@graph"\s*:\s*$/;

/**
 * Finds where a top-level array or `@graph` can be cut. Gives undefined for a document to parse whole, and refuses
 * one with a part that would not fit in memory. It checks no syntax, since the parser is still given every byte.
 */
export async function outlineJsonLd(
  chunks: AsyncIterable<Uint8Array>,
  file: string,
  memoryBytes = budgets.most,
): Promise<Outline | undefined> {
  const budget = Math.min(budgets.most, Math.max(budgets.least, memoryBytes));
  const runs: Run[] = [];
  const around = { head: [] as Uint8Array[], tail: [] as Uint8Array[] };
  let part = 'head' as 'head' | 'list' | 'tail';
  let [offset, line, depth, listDepth, items, inString, isEscaped, previous] = [0, 1, 0, 0, 0, false, false, 0];
  let [start, startLine, startItems, listCost, tailLine] = [0, 1, 0, 0, 1];
  let recent = Buffer.alloc(0);
  const costSince = (end: number): number => (end - start) * byteCost + (items - startItems) * itemCost;
  const totalCost = (): number => offset * byteCost + items * itemCost;
  const endRun = (end: number): void => {
    if (costSince(end) > budget) throw tooLarge(file, startLine, budget);
    listCost += costSince(end);
    runs.push({ start, end, line: startLine });
    [start, startLine, startItems] = [end + 1, line, items];
  };
  const justBefore = (chunk: Uint8Array, at: number): Buffer<ArrayBuffer> =>
    Buffer.concat([recent, chunk.subarray(Math.max(0, at - 256), at)]).subarray(-256);

  for await (const chunk of chunks) {
    let kept = 0;
    for (let at = 0; at < chunk.length; at++) {
      const byte = chunk[at] as number;
      if (inString) {
        if (isEscaped) isEscaped = false;
        else if (byte === backslash) isEscaped = true;
        else if (byte === quote) inString = false;
        continue;
      }
      if (byte === quote) inString = true;
      else if (byte === lineFeed) line++;
      else if (byte === colon) items++;
      else if (byte === comma) {
        items++;
        if (part === 'list' && depth === listDepth && previous === closeObject && costSince(offset + at) > runCost)
          endRun(offset + at);
      } else if (byte === openList || byte === openObject) {
        items++;
        const mayBeList = part === 'head' && byte === openList && depth <= 1;
        if (mayBeList && (depth === 0 || opensGraph.test(justBefore(chunk, at).toString()))) {
          around.head.push(chunk.subarray(0, at + 1));
          [part, listDepth, start, startLine, startItems] = ['list', depth + 1, offset + at + 1, line, items];
        }
        depth++;
      } else if ((byte === closeList || byte === closeObject) && depth-- === listDepth && part === 'list') {
        // A comma with nothing after it stays in a run, for the parser to refuse.
        if (previous === comma && startItems === items) ({ start, line: startLine } = runs.pop() as Run);
        endRun(offset + at);
        [part, kept, tailLine] = ['tail', at, line];
      }
      if (byte > 32) previous = byte;
    }
    if (part !== 'list') around[part].push(chunk.subarray(kept));
    if (part === 'head') recent = justBefore(chunk, chunk.length);
    offset += chunk.length;
    if (totalCost() - listCost > budget) throw tooLarge(file, part === 'list' ? startLine : undefined, budget);
  }

  if (runs.length > 0 && part === 'list') throw new Error(`it ends inside a list or a text, at line ${line}.`);
  const [head, tail] = [Buffer.concat(around.head), Buffer.concat(around.tail)];
  if (runs.length > 1 && holdsOnlyList(head, tail)) return { head, runs, tail, tailLine };
  if (totalCost() > budget) throw tooLarge(file, undefined, budget);
  return undefined;
}

/** Any other key would be said again with each run, or make each run a graph of its own. */
function holdsOnlyList(head: Buffer, tail: Buffer): boolean {
  try {
    const document = JSON.parse(`${head}0${tail}`.trimStart());
    if (Array.isArray(document)) return true;
    const { '@context': _, '@graph': list, '@id': name = '', ...others } = document;
    return String(list) === '0' && typeof name === 'string' && Object.keys(others).length === 0;
  } catch {
    // The parser will say what is wrong, and where.
    return true;
  }
}

function tooLarge(file: string, line: number | undefined, budget: number): QuadrilleError {
  const what = line === undefined ? 'This JSON-LD document' : 'A node of this JSON-LD document';
  const raise = budget < budgets.most ? ', raise --memory-limit' : '';
  return new QuadrilleError('too-large', `${what} has to be read whole, and needs over ${budget / 1e6} MB of memory.`, {
    place: { file, line },
    hint: `List its nodes in a top-level array, or in a top-level @graph with only @context and @id beside it${raise}, or convert it to N-Quads.`,
  });
}
