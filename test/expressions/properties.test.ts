import { describe, test } from 'vitest';
import { useLocalEngine } from './evaluate.js';
import { agreesWithOxigraph, isExactTo38Digits, writesShortestDoubles } from './properties.js';

const local = useLocalEngine();

describe.each([true, false])('with slow paths dropped where no row needs them: %s', (dropsSlowPaths) => {
  const runner = () => ({ ...local, dropsSlowPaths });
  test('random expressions agree with Oxigraph', () => agreesWithOxigraph(runner(), 2));
  test('arithmetic on short numbers is exact', () => isExactTo38Digits(runner(), 100, 6, 2));
  test('doubles have the shortest digits', () => writesShortestDoubles(runner(), 300));
});

test('arithmetic on short numbers among long ones is exact', () =>
  isExactTo38Digits(local, 100, 12, 6, [['0.1234567', '0.1234567']]));

test('arithmetic on long numbers is exact', () => isExactTo38Digits(local, 300, 38, 38));
