import { test } from 'vitest';
import { cellsKeepTheirTerms } from './reading-properties.js';

test('no other row, file, order or limit changes the term of a cell', () => cellsKeepTheirTerms(25));
