import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';

/** Top to bottom. A room imports only from itself and the rooms after it. */
const rooms = [
  'cli',
  'src/index.ts',
  ...['api', 'proxy', 'workflow', 'jobs', 'pipeline', 'catalog', 'writeback', 'compute', 'sources', 'plan', 'mapping']
    .concat(['snapshot', 'sql', 'rdf', 'files', 'errors'])
    .map((room) => `src/${room}`),
];
const roomsWithoutIo = ['src/pipeline', 'src/plan', 'src/mapping'];
const ioModule = /^node:(fs|net|https?|child_process)\b/;

const roomOf = (file: string): string => rooms.find((room) => file === room || file.startsWith(`${room}/`)) ?? '';

function specifiersOf(file: string): string[] {
  const pattern = /(?:^(?:import|export|\})[^'\n]*\bfrom |^import |\bimport\(\s*)'([^']+)'/gm;
  return [...readFileSync(file, 'utf8').matchAll(pattern)].map(([, specifier = '']) => specifier);
}

const files = ['cli', 'src'].flatMap((root) =>
  readdirSync(root, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.ts'))
    .map((name) => posix.join(root, name.replaceAll('\\', '/'))),
);
const problems: string[] = [];
const imports = new Map<string, string[]>();

for (const file of files) {
  const room = roomOf(file);
  const specifiers = specifiersOf(file);
  const targets = specifiers
    .filter((specifier) => specifier.startsWith('.') && specifier.endsWith('.js'))
    .map((specifier) => posix.join(posix.dirname(file), specifier.replace(/\.js$/, '.ts')));
  imports.set(file, targets);
  if (!room) problems.push(`${file} is in no room`);
  if (roomsWithoutIo.includes(room) && specifiers.some((name) => ioModule.test(name)))
    problems.push(`${file} does I/O`);
  for (const target of targets) {
    const below = rooms.indexOf(roomOf(target)) - rooms.indexOf(room);
    if (below < 0) problems.push(`${file} imports ${target}, which is above it`);
    if (room === 'cli' && below > 1) problems.push(`${file} imports ${target}, which is not the public API`);
  }
}

const finished = new Set<string>();
function findCycles(file: string, trail: readonly string[]): void {
  if (trail.includes(file)) problems.push(`cycle: ${[...trail.slice(trail.indexOf(file)), file].join(' > ')}`);
  else if (!finished.has(file)) {
    for (const target of new Set(imports.get(file))) findCycles(target, [...trail, file]);
    finished.add(file);
  }
}
for (const file of files) findCycles(file, []);

console.log(problems.join('\n') || `The imports of ${files.length} files point down, with no cycle.`);
process.exitCode = problems.length > 0 ? 1 : 0;
