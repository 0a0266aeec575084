import type { Sql } from '../../../relation/scalar.js';
import type { NaturalType } from '../natural-type.js';
import { wktLiteral } from '../wkt-literal.js';

/** Each server runs one of these comments, and skips the other. */
const either = (mysql: Sql, mariadb: Sql): Sql => `/*!80000 ${mysql} */ /*M! ${mariadb} */`;

const number = '([-0-9][-+.0-9e]*)';

/** A backslash in a literal would depend on `sql_mode`. */
const swapGroups = "CONCAT(CHAR(92), '2 ', CHAR(92), '1')";

export const mysqlGeometry: NaturalType = {
  type: 'string',
  select(column) {
    // With an SRID, MySQL would reorder the axes of geographic systems, though not those of projected ones.
    const plain = `ST_SRID(${column}, 0)`;
    const srid = `ST_SRID(${column})`;
    return wktLiteral({
      srid,
      text: `ST_AsText(${either(plain, column)})`,
      swappedText: either(
        `ST_AsText(ST_SwapXY(${plain}))`,
        // As bytes, since MariaDB would check the rest of a text for UTF-8 at every match.
        `CONVERT(REGEXP_REPLACE(CAST(ST_AsText(${column}) AS BINARY), '${number} ${number}', ${swapGroups}) USING ascii)`,
      ),
      rank: (bounds) => `INTERVAL(${srid}, ${bounds})`,
    });
  },
};
