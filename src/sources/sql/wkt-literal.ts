import type { Sql } from '../../relation/scalar.js';
import { northFirstBounds } from '../north-first-systems.js';

/** A geometry in a database's SQL. Each database stores longitude or easting first, whatever the system says. */
export interface GeometrySql {
  readonly srid: Sql;
  /** In the stored order. */
  readonly text: Sql;
  readonly swappedText: Sql;
  /** How many of the sorted `bounds` are at or below the SRID. */
  rank(bounds: Sql): Sql;
}

const [leastEpsgCode, greatestEpsgCode] = [1024, 32767];

/**
 * The text of a `geo:wktLiteral`: the system's IRI, then WKT in that system's axis order (GeoSPARQL 1.1, 10.8.1). SRID 0
 * names no system, and one outside EPSG's codes means something in its own database only.
 */
export function wktLiteral({ srid, text, swappedText, rank }: GeometrySql): Sql {
  const isEpsg = `${srid} BETWEEN ${leastEpsgCode} AND ${greatestEpsgCode}`;
  const register = `CASE WHEN ${isEpsg} THEN '<http://www.opengis.net/def/crs/EPSG/0/' ELSE '<urn:quadrille:srid:' END`;
  const ordered = `CASE WHEN MOD(${rank(northFirstBounds.join(','))}, 2) = 1 THEN ${swappedText} ELSE ${text} END`;
  return `CASE WHEN ${srid} = 0 THEN ${text} WHEN ${srid} <> 0 THEN CONCAT(${register}, ${srid}, '> ', ${ordered}) END`;
}
