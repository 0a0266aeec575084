import type { IncomingHttpHeaders } from 'node:http';
import type { StoreKind } from '../../options/connection.js';
import type { Prefixes } from '../../rdf/vocabulary.js';
import type { Operation } from '../read-operation.js';
import { badParameter } from './bad-parameter.js';
import { bindVariables } from './bind-variables.js';
import { placeGraphs } from './place-graphs.js';
import { readCount, readIri } from './read-values.js';
import { reasoningHints } from './reasoning-hints.js';
import { sliceQuery } from './slice-query.js';

/** What runs an operation. */
export type Runner = StoreKind | 'embedded' | 'job';

/** The parameters that can change what an operation does. Any other is the store's own, and passes. */
const significant = /^(?:\$.*|.*graph-uri|baseURI|limit|offset|timeout|reasoning|schema|txid)$/s;

/** For each kind of operation, those that a store applies itself. Stardog applies all. */
type Own = Readonly<Record<Operation['kind'], RegExp>>;
const dataset = /^(?:default|named)-graph-uri$/;
const none = /$^/;
const timed: Own = { query: /^(?:(?:default|named)-graph-uri|timeout)$/, update: /^timeout$/ };
const rdf4j: Own = {
  query: /^(?:\$.*|(?:default|named)-graph-uri|baseURI|timeout)$/s,
  update: /^(?:\$.*|(?:using|using-named|insert|remove)-graph-uri|baseURI|timeout)$/s,
};
const ownParameters: Readonly<Record<string, Own>> = {
  embedded: { query: dataset, update: none },
  job: { query: none, update: none },
  oxigraph: { query: dataset, update: none },
  virtuoso: { ...timed, update: /^(?:(?:default|named)-graph-uri|timeout)$/ },
  rdf4j,
  graphdb: rdf4j,
};

/** Applies to the text, or refuses, each of Stardog's parameters that `runner` would pass over. */
export function applyParameters(
  operation: Operation,
  headers: IncomingHttpHeaders,
  runner: Runner,
  prefixes: Prefixes,
): Operation {
  if (runner === 'stardog') return operation;
  refuseReasoningHints(operation, runner);
  const where = runner === 'job' ? 'a job' : `a${operation.kind === 'query' ? ' query' : 'n update'} of this target`;
  const unsupported = (name: string): Error => badParameter(name, `${where} does not take it`, 'Leave it out.');
  if (headers['sd-run-as']) throw unsupported('SD-Run-As');
  const connection = headers['sd-connection-string'];
  if (operation.parameters.size === 0 && connection === undefined) return operation;

  const own = (ownParameters[runner] ?? timed)[operation.kind];
  const [given, parameters] = [new URLSearchParams(), new URLSearchParams()];
  for (const [name, value] of new URLSearchParams(String(connection ?? '').replaceAll(/\s*;\s*/g, '&'))) {
    if (significant.test(name)) given.append(name, value);
  }
  for (const [name, value] of operation.parameters) {
    if (name.endsWith('graph-uri') && value.startsWith('tag:stardog:api:context:')) {
      throw badParameter(name, "only Stardog knows this graph's name", 'Name each graph by its own IRI.');
    }
    if (!significant.test(name) || own.test(name)) parameters.append(name, value);
    // An HTML form sends its empty fields.
    else if (value !== '' || name.startsWith('$')) given.append(name, value);
  }
  if (given.size === 0) return operation;

  const left = new Set(given.keys());
  const take = <Value>(name: string, read: (name: string, value: string) => Value): Value | undefined => {
    const [value, other] = new Set(given.getAll(name));
    if (other !== undefined) throw badParameter(name, 'it has two values', 'Keep one of them.');
    left.delete(name);
    return value === undefined ? undefined : read(name, value);
  };
  const base = take('baseURI', readIri);
  const reasons = take('reasoning', (_, value) => !/^(?:false|none)$/i.test(value));
  if (reasons) throw unsupported('reasoning');
  // These infer unless they are told not to.
  if (reasons === false && ownParameters[runner] === rdf4j && !parameters.has('infer'))
    parameters.set('infer', 'false');
  const timeoutMs = take('timeout', readCount) || operation.timeoutMs;
  if (timeoutMs && operation.kind === 'update' && runner !== 'embedded') throw unsupported('timeout');

  let { text } = operation;
  if (runner !== 'job') {
    const names = [...left].filter((name) => name.startsWith('$'));
    const values = new Map(names.map((name) => [name.slice(1), take(name, (_, value) => value) ?? '']));
    if (values.size > 0) text = bindVariables(operation, values, { prefixes, base: base?.slice(1, -1) });
  }
  for (const keyword of ['LIMIT', 'OFFSET'] as const) {
    const count = take(keyword.toLowerCase(), readCount);
    if (count !== undefined && operation.kind === 'update') throw unsupported(keyword.toLowerCase());
    if (count !== undefined) text = sliceQuery(text, keyword, count);
  }
  if (runner !== 'job' && operation.kind === 'update') {
    const clauses = (name: string, keyword: string): string[] =>
      left.delete(name) ? given.getAll(name).map((value) => `${keyword} ${readIri(name, value)} `) : [];
    const using = [...clauses('using-graph-uri', 'USING'), ...clauses('using-named-graph-uri', 'USING NAMED')].join('');
    const [insert, remove] = [take('insert-graph-uri', readIri), take('remove-graph-uri', readIri)];
    if (using || insert || remove) text = placeGraphs(text, { insert, remove, using });
  }
  for (const name of left) throw unsupported(name);
  return { kind: operation.kind, text: base ? `BASE ${base} ${text}` : text, parameters, timeoutMs };
}

function refuseReasoningHints({ text, parameters }: Operation, runner: Runner): void {
  const hints = reasoningHints(text);
  if (hints.includes(true)) throw badParameter('#pragma reasoning', 'only Stardog takes it', 'Leave it out.');
  // A hint holds for its own group of patterns, and these stores infer for a whole request or not at all.
  const infers = parameters.get('reasoning') !== 'false' && parameters.get('infer') !== 'false';
  if (hints.length > 0 && ownParameters[runner] === rdf4j && infers) {
    throw badParameter('#pragma reasoning', 'this store infers for a whole request', 'Send reasoning=false with it.');
  }
}
