import { beforeEach, expect, it } from 'vitest';
import { northFirstBounds } from '../../src/sources/north-first-systems.js';
import { load, triplesOf } from './load.js';
import { lacksPostgis, onEachServer } from './servers.js';

const epsg = (code: number) => `<http://www.opengis.net/def/crs/EPSG/0/${code}>`;

/** The SRID, the WKT with longitude or easting first, and the literal. */
const cases: [number, string, string][] = [
  [0, 'POINT(1 2)', 'POINT(1 2)'],
  [
    3857,
    'POINT(1447153.3803125564 0.30000000000000004)',
    `${epsg(3857)} POINT(1447153.3803125564 0.30000000000000004)`,
  ],
  [25832, 'LINESTRING(1 2,3 4)', `${epsg(25832)} LINESTRING(1 2,3 4)`],
  [4326, 'POINT(-122.25 37.5)', `${epsg(4326)} POINT(37.5 -122.25)`],
  [4269, 'POLYGON((0 1,5 1,5 -2,0 1))', `${epsg(4269)} POLYGON((1 0,1 5,-2 5,1 0))`],
  [3035, 'POINT(4526966 1.5e-20)', `${epsg(3035)} POINT(1.5e-20 4526966)`],
  [31467, 'GEOMETRYCOLLECTION(POINT(1 2))', `${epsg(31467)} GEOMETRYCOLLECTION(POINT(2 1))`],
  [4326, 'GEOMETRYCOLLECTION EMPTY', `${epsg(4326)} GEOMETRYCOLLECTION EMPTY`],
  [990001, 'POINT(1 2)', '<urn:quadrille:srid:990001> POINT(1 2)'],
];

onEachServer((server, name) => {
  beforeEach(async ({ skip }) => skip(name === 'postgres' && (await lacksPostgis(server)), 'PostGIS is not installed'));
  const setUp = {
    postgres: 'CREATE SCHEMA "My GIS"; CREATE EXTENSION postgis SCHEMA "My GIS"; SET search_path = public, "My GIS";',
    mariadb: '',
    mysql: `CREATE OR REPLACE SPATIAL REFERENCE SYSTEM 990001 NAME 'site' DEFINITION 'PROJCS["site",GEOGCS["WGS 84",DATUM["WGS 84",SPHEROID["WGS 84",6378137,298.257223563]],PRIMEM["Greenwich",0],UNIT["degree",0.017453292519943278],AXIS["Lat",NORTH],AXIS["Lon",EAST]],PROJECTION["site"],UNIT["metre",1],AXIS["X",EAST],AXIS["Y",NORTH]]';`,
  }[name];
  const geometry = (srid: number, text: string) =>
    `ST_GeomFromText('${text}', ${srid}${name === 'mysql' ? ", 'axis-order=long-lat'" : ''})`;

  it("gives each geometry its reference system, in that system's axis order", async () => {
    const rows = cases.map(([srid, text], id) => `(${id}, ${geometry(srid, text)})`);
    const { properties } = await server.createDatabase(
      `${setUp} CREATE TABLE t (id int, g geometry); INSERT INTO t VALUES ${rows}, (99, NULL)`,
    );
    const { rows: loaded } = await load(properties, 't', ['id', 'g']);
    expect(loaded).toEqual([...cases.map(([, , literal], id) => [String(id), literal]), ['99', null]]);
    const typed = 'BIND(STRDT(?g, <http://www.opengis.net/ont/geosparql#wktLiteral>) AS ?wkt)';
    expect(await triplesOf(properties, 'SELECT g FROM t WHERE id = 3', ':s :p ?wkt', typed)).toEqual([
      `<urn:s> <urn:p> "${epsg(4326)} POINT(37.5 -122.25)"^^<http://www.opengis.net/ont/geosparql#wktLiteral> .`,
    ]);
  });

  it('swaps every point of a long line', async () => {
    const points = Array.from({ length: 200_000 }, (_, at) => [(at % 1440) / 8, 1.5]);
    const line = (order: number[][]) => `LINESTRING(${order.map((point) => point.join(' '))})`;
    const { properties } = await server.createDatabase(
      `${name === 'postgres' ? setUp : ''} CREATE TABLE t AS SELECT ${geometry(4326, line(points))} AS g`,
    );
    const [[text]] = (await load(properties, 't', ['g'])).rows;
    expect(text === `${epsg(4326)} ${line(points.map((point) => point.toReversed()))}`).toBe(true);
  });

  it.runIf(name === 'postgres')('reads geography, heights and a domain', async () => {
    const { properties } = await server.createDatabase(`${setUp} CREATE DOMAIN spot AS geometry;
      CREATE TABLE t AS SELECT 'POINT(13 52)'::geography AS a, 'SRID=4979;POINT Z (13 52 7)'::spot AS b`);
    expect((await load(properties, 't', ['a', 'b'])).rows).toEqual([
      [`${epsg(4326)} POINT(52 13)`, `${epsg(4979)} POINT Z (52 13 7)`],
    ]);
  });

  it.runIf(name === 'mysql')("agrees with MySQL's catalogue on the order of axes", async () => {
    const systems = await (await server.createDatabase()).run(
      "SELECT srs_id AS code, definition AS wkt FROM information_schema.st_spatial_reference_systems WHERE organization = 'EPSG'",
    );
    const differing = systems.filter(({ code, wkt }) => {
      const [first, second] = [...String(wkt).matchAll(/AXIS\["[^"]*",(\w+)\]/g)].slice(-2).map(([, way]) => way);
      const isSwapped = northFirstBounds.filter((bound) => bound <= Number(code)).length % 2 === 1;
      // Near a pole, both axes point the same way.
      return first !== second && isSwapped !== (first === 'NORTH' && second === 'EAST');
    });
    expect(systems.length).toBeGreaterThan(5000);
    expect(differing.map(({ code }) => code)).toEqual([]);
  });
});
