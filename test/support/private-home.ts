import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';

// Each test file gets its own state and scratch, so none touches the user's.
const root = mkdtempSync(join(tmpdir(), 'quadrille-test-'));
process.env.QUADRILLE_HOME = join(root, 'home');
process.env.QUADRILLE_TEST_SCRATCH = root;
afterAll(() => rmSync(root, { recursive: true, force: true }));
