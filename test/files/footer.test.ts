import { readdirSync, readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { inputFile } from '../../src/sources/bytes/input-file.js';
import { cutCsv } from '../../src/sources/files/csv/cut-csv.js';
import { fileSettings } from '../../src/sources/files/file-settings.js';
import { Pieces } from '../../src/workflow/pieces.js';
import { scratch } from '../support/scratch.js';
import { load, rowsOf } from './load.js';

const table = 'id,name,pay\n1,Ada,1200.50\n2,Ben,\n3,Cy,980\n';
const firms = 'id,name,pay\nShell,NL,120\nBP,UK,80\n';
const ids = async (content) => (await rowsOf(content, ['id'])).join(' ');

describe('a footer', () => {
  it.each([
    ['totals', `${table}Total,,2180.50\n`],
    ['totals as a spreadsheet shows them', `${table},,\n,Grand total:,"$2,180.50"\n${',,\n'.repeat(3000)}`],
    ['German totals', 'id;name;pay\r\n1;Ada;1.200,50\r\n2;Ben;\r\n3;Cy;980\r\nSumme;;2.180,50'],
    ['totals and notes', `${table}Total,,2180.5\n\nFigures are gross,,\n"Source: payroll,\nMarch",,\n`],
    ['totals with a longer label', `${table}Transactions Total,,"-$1,574.04",\n`],
    ['totals of a year', `${table}Summe 2024,,2180.50\n`],
    ['totals in gzip', gzipSync(`${table}Total,,2180.50\n`)],
    ['a note', `${table}\nAll figures in euros\n`],
    ['a note with a date', `${table},,\nExported on,2024-03-09,\n`],
    ['a count of rows', `${table}(3 rows)\n`],
    ['a Markdown fence', `\`\`\`csv\n${table}\`\`\`\n`],
  ])('is a data error, and left out with a notice under csv.footer=true: %s', async (_, content) => {
    const { rows, rejects } = await load(content, ['id']);
    expect([rows.join(' '), rejects[0]?.reason]).toEqual(['1 2 3', expect.stringContaining('csv.footer')]);
    const notices = [];
    const options = { properties: { 'csv.footer': 'true' }, onNotice: (message) => notices.push(message) };
    expect((await rowsOf(content, ['id'], options)).join(' ')).toBe('1 2 3');
    expect(notices).toEqual([expect.stringMatching(new RegExp(`line ${rejects[0].line}\\b.*left out: "`))]);
  });

  it('is found under a table of many blocks', async () => {
    const rows = Array.from({ length: 2100 }, (_, at) => `${at},${'x'.repeat(1000)},2\n`).join('');
    expect(
      await rowsOf(`id,name,pay\n${rows}Total,,4200\n`, ['pay'], { properties: { 'csv.footer': 'true' } }),
    ).toHaveLength(2100);
  });

  it.each([
    ['totals that do not add up', table, 'Total,,5'],
    ['totals with no label', table, ',,2180.5'],
    ['totals in the shape of a record', 'id,pay\nShell,120\nBP,80\n', 'Total,200'],
    ['a firm named Total with only a number', 'id,qty,note\nShell,1,a\nEni,1,b\n', 'Total,2,'],
    ['a lone cell after a blank row', `${firms}\n`, 'Gulf Oil,,'],
  ])('is asked about: %s', async (_, above, value) => {
    const content = `${above}${value}\n`;
    const records = (await load(above, ['id'])).rows.length;
    expect((await load(content, ['id'])).rejects).toMatchObject([
      {
        value,
        line: above.split('\n').length,
        reason: expect.stringMatching(/totals row.*csv.footer=true.*csv.footer=false/),
      },
    ]);
    const rowsWith = (footer: string) => rowsOf(content, ['id'], { properties: { 'csv.footer': footer } });
    expect([(await rowsWith('true')).length, (await rowsWith('false')).length]).toEqual([records, records + 1]);
  });

  it.each([
    ['a firm of that name', firms, 'Total,FR,200'],
    ['a label that other rows have', 'id,year,pay\nMen,2020,1\nTotal,2020,3\nMen,2021,2\n', 'Total,2021,6'],
    ['a longer name with that word', 'id,pay\nShell,120\nBP,80\n', 'Total Energies,200'],
    ['that word inside another', firms, 'Totally Oil,,200'],
    ['only a name', firms, 'Gulf Oil,,'],
    ['only a key', table, 'A17,,'],
    ['no key', 'id,pay\n1,5\n2,6\n3,7\n', ',18'],
    ['no key, and the next number', 'id,n\na,1\nb,2\n', ',3'],
    ['a name, where blank rows part all records', 'id,name\nShell,NL\n\nBP,UK\n\n', 'Gulf Oil,'],
    ['a text that starts like a note', firms, 'Source: Code,US,5'],
    ['one column', 'id\nShell\n', 'Total'],
  ])('is not a record with %s', async (_, above, record) => {
    expect(await ids(`${above}${record}\n`)).toBe(`${await ids(above)} ${record.split(',')[0]}`);
  });

  it('is settled before a file is split', async () => {
    const path = scratch({ 'sure.csv': `${table}Total,,2180.5\n`, 'doubtful.csv': `${table}Total,,5\n` });
    const notices = [];
    const job = { signal: new AbortController().signal, onNotice: (message) => notices.push(message) };
    const cut = (name: string, properties = {}) => {
      const pieces = new Pieces(path(name), 'csv', 2);
      return cutCsv(inputFile(path(`${name}.csv`)), fileSettings(properties), pieces, job).finally(() =>
        pieces.close(),
      );
    };
    await cut('sure', { 'csv.footer': 'true' });
    expect(notices).toEqual([expect.stringContaining('line 5, under the table, is left out: "Total,,2180.5"')]);
    const last = readdirSync(path('sure')).at(-1);
    expect(readFileSync(path(`sure/${last}`), 'utf8')).toBe('\ufeffid,name,pay\n3,Cy,980\n');
    await expect(cut('doubtful')).rejects.toMatchObject({
      message: expect.stringContaining('csv.footer'),
      place: { line: 5 },
    });
  });
});
