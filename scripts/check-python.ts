import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { installFolder } from '../test/services/service.js';
import { installSpark, sparkEnvironment } from '../test/services/spark.js';

// Lints the Spark runner, and checks its types against PySpark's. The tools are installed on first use.
const runner = 'assets/quadrille_runner.py';
const tools = installFolder('python-checks');
await installSpark();
const env = { ...process.env, PYTHONPATH: [tools, join(sparkEnvironment().SPARK_HOME, '..')].join(':') };
const run = (program: string, ...args: string[]): unknown => execFileSync(program, args, { stdio: 'inherit', env });

if (!existsSync(join(tools, 'mypy')))
  run('python3', '-m', 'pip', 'install', '--quiet', '--target', tools, 'ruff', 'mypy');
const style = ['--no-cache', '--line-length=120', '--target-version=py39', runner];
run(join(tools, 'bin', 'ruff'), 'check', '--select=E,F,W,I,B,UP,SIM', '--ignore=B905', ...style);
run(join(tools, 'bin', 'ruff'), 'format', '--check', ...style);
run('python3', '-m', 'mypy', '--strict', '--ignore-missing-imports', `--cache-dir=${join(tools, 'cache')}`, runner);
