import { compare } from '../harness/compare.js';
import { morphKgc } from '../harness/peers.js';
import { quadrille, quadrilleImport } from '../harness/quadrille.js';
import type { Suite } from '../harness/suite.js';
import { timeProcess } from '../harness/time-process.js';
import { languageArguments } from '../mappings/languages.js';
import { joinedFiles, jsonFiles, jsonLinesFile, jsonSms } from '../mappings/shop.js';

/** Equal counts would not show that the mappings mean the same, so a small import of each is compared line by line. */
async function checkSameGraph(imports: readonly (readonly string[])[]): Promise<void> {
  const graphs = new Set<string>();
  for (const args of imports) {
    const { stdout } = await timeProcess([...quadrille, 'virtual', 'import', '-', ...args]);
    graphs.add(stdout.split('\n').sort().join('\n'));
  }
  if (graphs.size > 1) throw new Error('The mappings give different graphs.');
}

/** RML with joins, JSON, and one graph from three languages, each to an N-Triples file. */
export const suite: Suite = async (options) => {
  const scaled = (count: number): number => Math.max(10, Math.round(count * options.scale));
  const [rows, documents] = [scaled(1_000_000), scaled(250_000)];
  if (options.wants('joins')) {
    const mappings = await joinedFiles(rows);
    await compare(`joins: ${rows} orders`, [quadrilleImport([mappings]), morphKgc({ mappings })], options);
  }
  if (options.wants('json')) {
    const small = await jsonFiles(100);
    await checkSameGraph([[small.rml], [jsonSms(), small.json]]);
    const { json, rml } = await jsonFiles(documents);
    const contenders = [
      quadrilleImport([rml], 'RML'),
      quadrilleImport([jsonSms(), json], 'SMS2'),
      morphKgc({ mappings: rml }),
    ];
    await compare(`json: ${documents} documents`, contenders, options);
  }
  if (options.wants('languages')) {
    await checkSameGraph(Object.values(await languageArguments(100)));
    const contenders = Object.entries(await languageArguments(rows)).map(([name, args]) => quadrilleImport(args, name));
    await compare(`languages: ${rows} rows`, contenders, options);
  }
  if (options.wants('json-lines')) {
    const contenders = [
      quadrilleImport([jsonSms(), await jsonLinesFile(documents)], '1x'),
      quadrilleImport([jsonSms(), await jsonLinesFile(documents * 10), '--memory-limit', '512MB'], '10x-512MB'),
    ];
    await compare(`json-lines: ${documents} documents, and ten times as many`, contenders, {
      ...options,
      sameTriples: false,
    });
  }
};
