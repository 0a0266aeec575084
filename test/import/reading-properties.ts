import fc from 'fast-check';
import { expect } from 'vitest';
import { importToText } from '../support/fixtures.js';
import { scratch } from '../support/scratch.js';

const numbers = [
  '1.250',
  '1,200',
  '2,5',
  '2.5',
  '1.234,50',
  '1,234.50',
  '1.000.000',
  '(1.250)',
  '7.50-',
  '12',
  '12.',
  '12.-',
  '\u00a01,200 ',
  '1,200-',
  'n/a',
  '',
];
const integers = ['1.000', '1,200', '1.000.000', '1,000,000', '7', '3,0', ''];
const dates = ['03/04/2024', '13/04/2024', '04/13/2024', '05.06.2024', '03/03/2024', '2024-03-09', 'soon', ''];
const spacedDates = ['03.\u00a004.\u00a02024', '03/  04/2024', '\u202f04/\t13/2024', '1/4/20245'];

const record = fc.record({
  amount: fc.constantFrom(...numbers),
  count: fc.constantFrom(...integers),
  day: fc.constantFrom(...dates, ...spacedDates),
  fate: fc.constantFrom('kept', 'kept', 'kept', 'kept', 'kept', 'filtered', 'keyless', 'malformed'),
});

const mapping = `PREFIX : <urn:> MAPPING :m FROM CSV TO { ?s a :Row ; :amount ?a ; :count ?c ; :day ?d } WHERE {
  FILTER(?fate != "filtered")
  BIND(template("urn:{id}") AS ?s)
  BIND(COALESCE(xsd:decimal(?amount), "none") AS ?a) BIND(xsd:integer(?count) AS ?c) BIND(xsd:date(?day) AS ?d) }`;

/** Many small files in one job, so that an engine with slow statements still sees many cases. */
const arrangements = fc.array(record, { minLength: 40, maxLength: 40 }).chain((records) => {
  const rows = records.map((cells, id) => ({ ...cells, id }));
  const cut = fc.tuple(fc.shuffledSubarray(rows, { minLength: 30 }), fc.integer({ min: 1, max: 6 }));
  const files = cut.map(([some, size]) =>
    Array.from({ length: Math.ceil(some.length / size) }, (_, at) => some.slice(at * size, (at + 1) * size)),
  );
  return fc.tuple(files, files, fc.integer({ min: 1, max: 30 }));
});

const lineOf = ({ id, amount, count, day, fate }) =>
  `${fate === 'keyless' ? '' : id};${fate};${amount};${count};${day}${fate === 'malformed' ? ';x' : ''}\n`;

async function run(files, options) {
  const named = files.map((rows, at) => [`${100 + at}.csv`, `id;fate;amount;count;day\n${rows.map(lineOf).join('')}`]);
  const path = scratch({ ...Object.fromEntries(named), 'm.sms': mapping });
  const { text, result } = await importToText([path('m.sms'), path('*.csv')], { onError: 'skip', ...options });
  const rows = files.flat().slice(0, options.limit);
  const terms = new Map(
    [...text.matchAll(/^<urn:(\d+)> <urn:(\w+)> (.*) \.$/gm)].map(([, id, p, o]) => [`${id} ${p}`, o]),
  );
  return { rows, terms, counts: result.runs[0], rejects: result.rejects };
}

/**
 * A set of files is limited, cut short, reordered and given more rows. A cell may be an error in some of these, and has
 * one term in all the others. Each row is counted as what it is.
 */
export async function cellsKeepTheirTerms(rounds: number, options = {}, usualSeed = 14) {
  const seed = Number(process.env.QUADRILLE_TEST_SEED ?? usualSeed);
  let [settled, refused] = [0, 0];
  for (const [first, second, limit] of fc.sample(arrangements, { seed, numRuns: rounds })) {
    const runs = [
      await run(first, options),
      await run(first, { ...options, limit }),
      await run(first.slice(0, 3), options),
      await run(first.toReversed(), options),
      await run(
        first.map((rows) => rows.toReversed()),
        options,
      ),
    ];
    const seen = new Map();
    for (const { terms } of runs) {
      for (const [cell, term] of terms) {
        expect(term, `seed ${seed}, cell ${cell}`).toBe(seen.get(cell) ?? term);
        seen.set(cell, term);
      }
    }
    for (const reordered of runs.slice(3)) expect(reordered.terms).toEqual(runs[0].terms);

    const grown = first.map((rows, at) => [
      ...rows,
      ...second[at % second.length].map((row) => ({ ...row, id: 1000 * (at + 1) + row.id })),
    ]);
    const larger = await run(grown, options);
    for (const [cell, term] of larger.terms) expect(term, `seed ${seed}, cell ${cell}`).toBe(seen.get(cell) ?? term);

    for (const { rows, terms, counts, rejects } of [...runs, larger]) {
      const withFate = (fate: string) => rows.filter((row) => row.fate === fate);
      const whole = withFate('kept').filter((row) =>
        ['amount', 'count', 'day'].every((p) => terms.has(`${row.id} ${p}`) || (p !== 'amount' && row[p] === '')),
      );
      expect(counts).toMatchObject({ rows: rows.length, filtered: withFate('filtered').length });
      expect(counts.rejected + counts.filtered + counts.noSubject + whole.length).toBe(rows.length);
      expect(counts.noSubject).toBeLessThanOrEqual(withFate('keyless').length);
      expect(counts.rejected > 0).toBe(rejects !== undefined);
      const doubtful = withFate('kept').filter(({ amount }) => amount.includes('1,200'));
      settled += doubtful.filter(({ id }) => terms.has(`${id} amount`)).length;
      refused += doubtful.filter(({ id }) => !terms.has(`${id} amount`)).length;
    }
  }
  expect([settled > 0, refused > 0], 'the cases hold both outcomes').toEqual([true, true]);
}
