import { readFile, stat } from 'node:fs/promises';
import { basename, dirname, extname, join, resolve } from 'node:path';
import { type Document, isMap, isScalar, LineCounter, parseDocument, type YAMLError } from 'yaml';
import type { z } from 'zod';
import { nearestName } from '../errors/nearest-name.js';
import { type Place, QuadrilleError } from '../errors/quadrille-error.js';
import { workflowSchema } from './schema.js';
import { listOf, type Step, type Workflow } from './workflow.js';

const mostBytes = 1 << 20;
const stepKinds = workflowSchema.shape.steps.valueType.options;
const schemaHint = 'docs/workflows.md lists the keys of each step.';

type Path = readonly PropertyKey[];

export const badWorkflow = (message: string, place: Place, hint: string): QuadrilleError =>
  new QuadrilleError('bad-workflow', message, { place, hint });

export async function readWorkflow(file: string): Promise<Workflow> {
  if ((await stat(file)).size > mostBytes) {
    throw badWorkflow(
      'A workflow can have at most 1 MiB.',
      { file },
      'Check the path. A glob can stand for many inputs.',
    );
  }
  return parseWorkflow(await readFile(file, 'utf8'), file);
}

function parseYaml(
  text: string,
  lineCounter: LineCounter,
  placeAt: (offset: number) => Place,
): { document: Document; written: unknown } {
  try {
    const document = parseDocument(text, { lineCounter, prettyErrors: false, merge: true, logLevel: 'silent' });
    if (document.errors[0]) throw document.errors[0];
    const written: unknown = document.toJS();
    // An alias may hold itself.
    JSON.stringify(written);
    return { document, written };
  } catch (cause) {
    const { message, pos: [offset] = [0] } = cause as YAMLError;
    // The name of an unknown alias may be a password that starts with *.
    const reason = /call stack/.test(message) ? 'it is nested too deeply' : message.split(/\n|(?<=alias\)): /)[0];
    const hint = 'Indent with spaces, close each bracket, and put quotes around a value that starts with @, * or [.';
    throw badWorkflow(`This is not valid YAML: ${reason}.`, placeAt(offset), hint);
  }
}

/** Checks the syntax, the keys and the names. It reads no other file. */
export function parseWorkflow(text: string, file: string): Workflow {
  const lineCounter = new LineCounter();
  const placeAt = (offset: number): Place => {
    const { line, col } = lineCounter.linePos(offset);
    return { file, line: Math.max(1, line), column: col, excerpt: text.split(/\r?\n/, line).at(-1) };
  };
  const { document, written } = parseYaml(text, lineCounter, placeAt);
  const placeOf = (path: Path): Place => placeAt(offsetOf(document, path));
  const { data, error: invalid } = workflowSchema.safeParse(written, { reportInput: true });
  if (!data) throw issueError(invalid.issues, placeOf);

  const name = basename(file, extname(file));
  const inFile = (path: string): string => resolve(dirname(file), path);
  const folder = inFile(data.folder ?? `${name}.work`);
  const steps: Step[] = [];
  for (const [stepName, settings] of Object.entries(data.steps)) {
    const placeOfKey = (key?: string): Place => placeOf(['steps', stepName, ...listOf(key)]);
    steps.push({
      name: stepName,
      settings,
      from: [...new Set(listOf(settings.from))].map((wanted) => earlierStep(wanted, steps, placeOfKey('from'))),
      folder: settings.output === undefined ? join(folder, stepName) : inFile(settings.output),
      resolve: inFile,
      placeOf: placeOfKey,
    });
  }
  if (steps.length === 0) throw badWorkflow('The workflow has no steps.', placeOf(['steps']), schemaHint);
  return { name, folder, steps };
}

function earlierStep(name: string, earlier: readonly Step[], place: Place): Step {
  const step = earlier.find((one) => one.name === name);
  if (step) return step;
  const nearest = nearestName(
    name,
    earlier.map((one) => one.name),
  );
  const hint = `${nearest ? `Did you mean ${nearest}? ` : ''}Steps run in the order written. Files go under inputs.`;
  throw badWorkflow(`No earlier step is named ${JSON.stringify(name)}.`, place, hint);
}

/** The offset of the deepest key of the path that the document has. */
function offsetOf(document: Document, path: Path): number {
  let [node, offset]: [unknown, number] = [document.contents, 0];
  for (const key of path) {
    const pair = isMap(node)
      ? node.items.find((item) => isScalar(item.key) && String(item.key.value) === key)
      : undefined;
    if (!pair || !isScalar(pair.key)) break;
    [node, offset] = [pair.value, pair.key.range?.[0] ?? offset];
  }
  return offset;
}

/** A mistyped key is told first, since it is also why another is missing. */
function issueError(issues: readonly z.core.$ZodIssue[], placeOf: (path: Path) => Place): QuadrilleError {
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? (issues[0] as z.core.$ZodIssue);
  const { path, input, message } = issue;
  if (issue.code === 'unrecognized_keys') {
    const [key = ''] = issue.keys;
    const kind = stepKinds.find(({ shape }) => shape.run.value === (input as { run?: unknown }).run);
    const known = Object.keys((path.length > 0 && kind ? kind : workflowSchema).shape);
    const hint = `Did you mean ${nearestName(key, known)}? The keys here are ${known.join(', ')}.`;
    return badWorkflow(`There is no key ${JSON.stringify(key)} here.`, placeOf([...path, key]), hint);
  }
  const key = path.map(String).join('.') || 'The workflow';
  if (path[2] === 'run') {
    const kinds = stepKinds.map(({ shape }) => shape.run.value).join(', ');
    return badWorkflow(`${key} must name a kind of step.`, placeOf(path), `Give one of ${kinds}.`);
  }
  const reason = issue.code === 'invalid_key' ? issue.issues[0]?.message : message;
  return badWorkflow(
    input === undefined ? `${key} is missing.` : `${key} is wrong: ${reason}.`,
    placeOf(path),
    schemaHint,
  );
}
