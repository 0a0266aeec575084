import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import * as library from '../../src/index.js';
import { blocks, pages, read } from './pages.js';

const anchors = (page: string) =>
  [...read(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test.each([...pages, 'CHANGELOG.md'])('the links of %s lead somewhere', (page) => {
  const links = read(page)
    .replace(/```.*?```|`[^`\n]*`/gs, '')
    .matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g);
  const broken = [...links].filter(([, path, anchor]) => {
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(target) || (anchor && !anchors(target).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

test('no command stands in a block that is never run', () => {
  const unmarked = pages.flatMap(blocks).filter(({ language }) => !['sh', 'console', 'text'].includes(language));
  expect(unmarked.filter(({ code }) => /^(\$ )?quadrille /m.test(code))).toEqual([]);
});

test('the library page lists functions that exist', () => {
  const [table] = read('docs/library.md')
    .split(/^\| Area /m)[1]
    .split('\n\n');
  const names = [...table.matchAll(/`(\w+)`/g)].map(([, name]) => name);
  expect(Object.keys(library)).toEqual(expect.arrayContaining(names));
  expect(names).toContain('importVirtualGraph');
});
