import { hash } from 'node:crypto';
import type { DuckDBConnection } from '@duckdb/node-api';

/** Adds SPARQL's SHA384 and SHA512, which DuckDB lacks, for every connection of the database. */
export async function registerHashes(connection: DuckDBConnection): Promise<void> {
  const { DuckDBScalarFunction, VARCHAR } = await import('./duckdb.js');
  for (const name of ['sha384', 'sha512']) {
    const scalar = DuckDBScalarFunction.create({
      name,
      parameterTypes: [VARCHAR],
      returnType: VARCHAR,
      mainFunction: (_, input, output) => {
        for (const [row, text] of input.getColumnValues(0).entries()) {
          output.setItem(row, text === null ? null : hash(name, String(text)));
        }
        output.flush();
      },
    });
    connection.registerScalarFunction(scalar);
    scalar.destroySync();
  }
}
