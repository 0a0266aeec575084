import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { type Contender, fileWriter } from './compare.js';
import { benchFolder, runFolder } from './suite.js';

const packages = ['morph-kgc==2.10.0', 'maplib==0.20.19', 'sqlalchemy', 'psycopg[binary]', 'pymysql', 'cryptography'];

/** The Python of a virtual environment that holds the peers, installed on first use. */
export function peerPython(): string {
  const folder = benchFolder('peers');
  const [python, installed] = [join(folder, 'bin', 'python'), join(folder, 'installed')];
  if (!existsSync(installed)) {
    execFileSync('python3', ['-m', 'venv', folder], { stdio: 'inherit' });
    execFileSync(python, ['-m', 'pip', 'install', '--quiet', ...packages], { stdio: 'inherit' });
    writeFileSync(installed, packages.join('\n'));
  }
  return python;
}

/** Morph-KGC on every core. `source` holds the keys of its data source section, such as `mappings` and `db_url`. */
export function morphKgc(source: Readonly<Record<string, string>>, format = 'N-TRIPLES'): Contender {
  const folder = mkdtempSync(join(runFolder, 'morph-'));
  const output = join(folder, format === 'N-TRIPLES' ? 'out.nt' : 'out.nq');
  const settings = { output_file: output, output_format: format, number_of_processes: availableParallelism() };
  const section = (keys: object): string[] => Object.entries(keys).map(([key, value]) => `${key}=${value}`);
  const ini = ['[CONFIGURATION]', ...section(settings), 'logging_level=ERROR', '[Source]', ...section(source)];
  writeFileSync(join(folder, 'config.ini'), ini.join('\n'));
  return fileWriter('Morph-KGC', [peerPython(), '-m', 'morph_kgc', join(folder, 'config.ini')], output);
}
