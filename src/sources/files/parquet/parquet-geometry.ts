import { createHash } from 'node:crypto';
import type { Sql } from '../../../relation/scalar.js';
import { northFirstBounds } from '../../north-first-systems.js';

/** Longitude and latitude on WGS 84, which is what WKT with no system means. Parquet always stores x first. */
const defaults = ['', 'OGC:CRS84', 'EPSG:4326'];

const coordinate = '(?:-?(?:[\\d.][^ ,()]*|nan|inf))';

/** `AUTHORITY:CODE` from any of the ways in which a file names a system, or else a digest of its definition. */
export function systemName(crs: string): string {
  const named = crs.replace(/^srid:(?!0$)/i, 'EPSG:');
  if (/^(?:\w+:\w+)?$/.test(named)) return named.toUpperCase();
  try {
    const { authority, code } = JSON.parse(crs).id;
    if (/^\w+:\w+$/.test(`${authority}:${code}`)) return `${authority}:${code}`.toUpperCase();
  } catch {}
  return createHash('sha1').update(crs).digest('hex').slice(0, 16);
}

/** As for a database: the system's IRI, then WKT in that system's axis order. */
export function geometryText(wkt: Sql, system: string): Sql {
  if (defaults.includes(system)) return wkt;
  if (system === 'SRID:0') return `'<urn:quadrille:srid:0> ' || ${wkt}`;
  const [, code] = /^EPSG:(\d+)$/.exec(system) ?? [];
  if (code === undefined) return `'<urn:quadrille:crs:${system}> ' || ${wkt}`;
  const isNorthFirst = northFirstBounds.filter((bound) => bound <= Number(code)).length % 2 === 1;
  const swapped = `regexp_replace(${wkt}, '([(,] ?)(${coordinate}) (${coordinate})', '\\1\\3 \\2', 'g')`;
  return `'<http://www.opengis.net/def/crs/EPSG/0/${code}> ' || ${isNorthFirst ? swapped : wkt}`;
}
