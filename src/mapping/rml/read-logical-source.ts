import { dirname, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { compressionNames, compressions, hasExtension } from '../../files/compression/compressions.js';
import type { LogicalSource } from '../logical-source.js';
import { invalidMapping, unsupported } from '../mapping-errors.js';
import { keywordOf, type MapNode, type Statement, stringOf } from './map-node.js';
import { csvSettings, jsonSettings, settingsOf, settingValue } from './source-settings.js';

type Properties = Readonly<Record<string, string>>;

const connectionKeys: Properties = {
  jdbcDSN: 'jdbc.url',
  jdbcDriver: 'jdbc.driver',
  username: 'jdbc.username',
  password: 'jdbc.password',
};

/** The database that a logical source describes with D2RQ's terms. */
export function describedConnection(logicalSource: MapNode): Properties | undefined {
  const source = logicalSource.optional('source')?.node;
  if (!source?.optional('jdbcDSN')) return undefined;
  const given = Object.keys(connectionKeys).flatMap((name) => source.optional(name) ?? []);
  return Object.fromEntries(
    given.filter(({ term }) => term.value !== '').map((one) => [connectionKeys[one.local], settingValue(one)]),
  );
}

function filePath(source: Statement, mappingFile: string | undefined): string {
  const { node, term, place } = source;
  const named = term.termType === 'Literal' ? source : node.optional('path', 'url');
  if (!named)
    return unsupported('This kind of source', place, 'A source is a file (rml:path or csvw:url) or a database.');
  const path = named.term.value;
  if (/^file:\/\/\//i.test(path)) {
    try {
      return fileURLToPath(path);
    } catch {
      invalidMapping(`${path} names no file.`, named.place, 'Write a plain path.');
    }
  }
  if (/^(?:https?|ftp):/i.test(path))
    unsupported('A source on the web', named.place, 'Download the file, and give its path.');
  // Storage that Spark reads.
  if (/^[a-z][a-z\d]+:\//i.test(path)) return path;
  const root = node.optional('root');
  const beside = dirname(mappingFile ?? '.');
  if (!root || keywordOf(root) === 'MappingDirectory') return resolve(beside, path);
  return keywordOf(root) === 'CurrentWorkingDirectory' ? resolve(path) : resolve(beside, stringOf(root), path);
}

/** A table is read row by row, which some tools write as an iterator. */
function refuseIterator(node: MapNode, source: string): void {
  const iterator = node.optional('iterator');
  if (iterator && !/^(?:\$|rows?)?$/i.test(stringOf(iterator).trim()))
    unsupported(
      `${iterator.written} on ${source}`,
      iterator.place,
      'Remove it: every row is read. For JSON, set the formulation JSONPath.',
    );
}

function fileSource(node: MapNode, formulation: Statement | undefined, mappingFile: string | undefined): LogicalSource {
  const source = node.required('logical source', 'source');
  const compression = source.node.optional('compression');
  if (compression && !['none', ...compressions.map(({ name }) => name)].includes(keywordOf(compression))) {
    unsupported(
      `${keywordOf(compression)} compression`,
      compression.place,
      `Unpack the file, or use ${compressionNames('or')}.`,
    );
  }
  const path = filePath(source, mappingFile);
  const settings = settingsOf(source.node);

  const byExtension = hasExtension(path, ['xml'])
    ? 'XPath'
    : hasExtension(path, ['json', 'jsonl', 'ndjson', 'ndjsonl', 'geojson'])
      ? 'JSONPath'
      : 'CSV';
  const language = formulation ? keywordOf(formulation) : byExtension;
  if (/^(?:CSV|TSV|Parquet)$/i.test(language)) {
    refuseIterator(node, 'a CSV or Parquet source');
    return { kind: 'csv', path, ...csvSettings(settings) };
  }
  if (language !== 'JSONPath') {
    const isXml = language === 'XPath' || formulation?.term.termType === 'BlankNode';
    const feature = isXml ? 'XML (XPath)' : `The reference formulation ${language}`;
    unsupported(feature, (formulation ?? source).place, 'RML sources can be CSV, Parquet, JSON (JSONPath) or SQL.');
  }
  const iterator = node.optional('iterator');
  return { kind: 'jsonPath', path, iterator: iterator ? stringOf(iterator) : '$', ...jsonSettings(settings) };
}

export function readLogicalSource(node: MapNode, mappingFile: string | undefined): LogicalSource {
  node.allow('a logical source', [
    'tableName',
    'sqlQuery',
    'query',
    'sqlVersion',
    'source',
    'referenceFormulation',
    'iterator',
  ]);
  const formulation = node.optional('referenceFormulation');
  const language = formulation && keywordOf(formulation);
  // The older RML gives a table's name beside its query, and the query wins.
  const sql =
    (node.optional('query') && node.optional('query', 'sqlQuery')) ??
    node.optional('tableName', 'sqlQuery') ??
    (language?.startsWith('SQL2008') ? node.required('logical source', 'iterator') : undefined);
  if (!sql) {
    if (!node.optional('source')) node.required('logical source', 'tableName', 'sqlQuery', 'source');
    return fileSource(node, formulation, mappingFile);
  }
  if (sql.local !== 'iterator') refuseIterator(node, 'a SQL source');
  if (formulation && /^(?:JSONPath|XPath)$/.test(keywordOf(formulation)))
    unsupported(`${language} on a SQL source`, formulation.place, 'Remove it: references name columns.');
  node.optional('source')?.node.allow('a database', Object.keys(connectionKeys));
  const text = stringOf(sql).trim();
  if (text === '') invalidMapping(`${sql.written} is empty.`, sql.place, 'Name a table, or write a query.');
  const isTable = sql.local === 'tableName' || (sql.local === 'iterator' && language === 'SQL2008Table');
  return isTable ? { kind: 'table', name: text } : { kind: 'query', sql: text };
}
