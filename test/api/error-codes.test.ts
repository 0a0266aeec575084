import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { pages, read } from '../package/pages.js';

const unionFile = 'src/errors/error-code.ts';
const codes = [...read(unionFile).matchAll(/\| '([a-z-]+)'/g)].map(([, code]) => code);

test('each code that the manual names is in the union', () => {
  const mentions = pages.flatMap(
    (page) => read(page).match(/(?:the\s+(?:code|error)|`code` such as)\s+`[a-z-]+`/g) ?? [],
  );
  const named = mentions.map((mention) => mention.split('`').at(-2));
  expect(named).toContain('bad-option');
  expect(named.filter((code) => !codes.includes(code))).toEqual([]);
});

test('each code of the union is still in use', () => {
  const source = ['cli', 'src']
    .flatMap((root) => readdirSync(root, { recursive: true }).map((name) => `${root}/${name}`))
    .filter((file) => file.endsWith('.ts') && file !== unionFile)
    .map(read)
    .join('');
  expect(codes.length).toBeGreaterThan(100);
  expect(codes.filter((code) => !source.includes(`'${code}'`))).toEqual([]);
});
