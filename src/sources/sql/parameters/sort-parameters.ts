import { distance } from 'fastest-levenshtein';
import { nearestName } from '../../../errors/nearest-name.js';
import { QuadrilleError } from '../../../errors/quadrille-error.js';
import type { ParameterTable, Refusal } from './parameter-table.js';

export interface GivenParameter {
  readonly name: string;
  readonly value: string;
  /** What a message calls it, such as `ext.sslmode` or `PGSSLMODE`. */
  readonly label: string;
  readonly isFromEnvironment?: boolean;
}

export interface SortedParameters {
  /** By the first name of each one's row in the table. */
  readonly honoured: ReadonlyMap<string, GivenParameter>;
  /** What only the JDBC driver can honour, in its spelling. */
  readonly forDriver: Readonly<Record<string, string>>;
  /** The given names that a JDBC driver is not to see as they are written. */
  readonly rewritten: ReadonlySet<string>;
}

const words = (names = ''): string[] => names.match(/\S+/g) ?? [];
const bare = (name: string): string => name.toLowerCase().replace(/[-_.]/g, '');
const spelling = (names: string | undefined, name: string): string | undefined =>
  words(names).find((word) => bare(word) === bare(name));

/** `connect_timeout` and `connectTimeout` differ in their unit, so an exact name comes first. */
function rowName(rows: readonly string[], name: string): string | undefined {
  const names = rows.map((row) => words(row)[0]);
  return names.find((first) => first === name.toLowerCase()) ?? names[rows.findIndex((row) => spelling(row, name))];
}

const refusalOf = ({ refused }: ParameterTable, name: string): Refusal | undefined =>
  refused.find(({ names }) => spelling(Object.values(names).join(' '), name));

export const isInTable = (table: ParameterTable, name: string): boolean =>
  Boolean(spelling([...table.honoured, ...table.security, table.harmless].join(' '), name) ?? refusalOf(table, name));

/**
 * Each parameter is honoured, harmless or refused. Later ones win, and the environment fills the gaps. `driver` is the
 * JDBC driver that will connect, if one does.
 */
export function sortParameters(
  table: ParameterTable,
  given: readonly GivenParameter[],
  driver?: string,
): SortedParameters {
  const honoured = new Map<string, GivenParameter>();
  const forDriver: Record<string, string> = {};
  const rewritten = new Set<string>();
  const rows = [...table.honoured, ...table.security];
  const keyOf = (name: string): string => rowName(rows, name) ?? bare(name);
  const givenKeys = new Set(given.map(({ name }) => keyOf(name)));
  for (const parameter of [...fromEnvironment(table).filter(({ name }) => !givenKeys.has(keyOf(name))), ...given]) {
    const { name, value } = parameter;
    const refusal = refusalOf(table, name);
    const row = rowName(rows, name);
    if (refusal && !refusal.unless?.test(value)) {
      const known = driver && spelling(refusal.names[driver], name);
      if (!known) throw refused(parameter, refusal, driver);
      forDriver[known] = value;
      rewritten.add(name);
    } else if (row) {
      const earlier = honoured.get(row);
      if (rowName(table.security, name)) {
        if (earlier && earlier.value !== value) throw contradiction(earlier, parameter);
        rewritten.add(name);
      }
      honoured.set(row, parameter);
    } else if (!isInTable(table, name)) throw unknown(parameter, table);
  }
  return { honoured, forDriver, rewritten };
}

function fromEnvironment({ environment }: ParameterTable): GivenParameter[] {
  return Object.entries(environment).flatMap(([label, name]) => {
    const value = process.env[label];
    return value ? [{ name, value, label, isFromEnvironment: true }] : [];
  });
}

/** No message quotes a value, since it may be a secret. */
export const badParameter = (message: string, hint: string): QuadrilleError =>
  new QuadrilleError('bad-database-url', message, { hint });

export const contradiction = (one: GivenParameter, other: GivenParameter): QuadrilleError =>
  badParameter(`The settings ${one.label} and ${other.label} contradict each other.`, 'Remove one of them.');

function refused({ label, isFromEnvironment }: GivenParameter, refusal: Refusal, driver?: string): QuadrilleError {
  const onSpark = !driver && Object.keys(refusal.names).some((key) => key !== 'none');
  return badParameter(
    `${driver ? 'The JDBC driver on Spark' : 'Quadrille'} cannot honour the setting ${label}.`,
    [
      refusal.hint,
      isFromEnvironment ? `Unset ${label} for this command.` : 'Then remove the setting.',
      ...(onSpark ? ['On Spark, a JDBC driver that has it can honour it.'] : []),
    ].join(' '),
  );
}

function unknown({ name, label }: GivenParameter, { honoured, security, harmless }: ParameterTable): QuadrilleError {
  const nearest = nearestName(name, words([...security, ...honoured, harmless].join(' '))) ?? '';
  const guess = distance(bare(name), bare(nearest)) <= 2 ? `Did you mean "${nearest}"? ` : '';
  return badParameter(
    `The setting ${label} is not known for this database, and it may be one that protects the connection.`,
    name.startsWith('amp;')
      ? 'The URL seems to come from XML. Write each &amp; as &.'
      : `${guess}Correct or remove it. In a password, write & as %26.`,
  );
}
