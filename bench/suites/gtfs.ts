import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { postgres } from '../../test/services/postgres.js';
import { suiteFolder } from '../../test/support/suites.js';
import { scaledFeed } from '../gtfs/scaled-feed.js';
import { type Contender, compare } from '../harness/compare.js';
import { morphKgc } from '../harness/peers.js';
import { quadrilleImport } from '../harness/quadrille.js';
import { runFolder, type Suite } from '../harness/suite.js';

type Race = (args: readonly string[], rival: Contender) => Promise<unknown>;

const sources: Readonly<Record<string, (feed: string, race: Race) => Promise<unknown>>> = {
  csv(feed, race) {
    const [mapping, placed] = [join(feed, 'csv.rml.ttl'), join(runFolder, 'placed.rml.ttl')];
    // Morph-KGC looks for the files in its working folder, and not beside the mapping.
    writeFileSync(placed, readFileSync(mapping, 'utf8').replaceAll('rml:source "', `$&${feed}/`));
    return race([mapping], morphKgc({ mappings: placed }));
  },
  async postgres(feed, race) {
    await postgres.install();
    const server = await postgres.start();
    try {
      const { url, propertiesText } = await server.createDatabase();
      const load = ['-q', '-v', 'ON_ERROR_STOP=1', '-f', 'postgresql.sql', '-c', 'VACUUM ANALYZE', '-c', 'CHECKPOINT'];
      execFileSync('psql', [...load, url], { cwd: feed, stdio: 'pipe' });
      const [properties, mapping] = [join(runFolder, 'gtfs.properties'), join(feed, 'sql.r2rml.ttl')];
      // Morph-KGC quotes a table's name, which PostgreSQL then does not fold.
      const mappings = join(runFolder, 'folded.r2rml.ttl');
      writeFileSync(
        mappings,
        readFileSync(mapping, 'utf8').replace(/(?<=rr:tableName )"\w+"/g, (name) => name.toLowerCase()),
      );
      writeFileSync(properties, propertiesText);
      await race([properties, mapping], morphKgc({ mappings, db_url: url.replace(/^postgresql/, '$&+psycopg') }));
    } finally {
      await server.stop();
    }
  },
};

/** GTFS-Madrid-Bench with its own mappings. Cases are named like `csv-10`, by the source and the scale. */
export const suite: Suite = async (options) => {
  const published = suiteFolder('gtfs');
  if (!published) return;
  for (const scale of [1, 10, 100]) {
    for (const [source, measure] of Object.entries(sources).filter(([name]) => options.wants(`${name}-${scale}`))) {
      await measure(await scaledFeed(published, scale), (args, rival) => {
        const limited = quadrilleImport([...args, '--memory-limit', '512MB'], '512MB');
        return compare(`${source}-${scale}`, [quadrilleImport(args), limited, rival], options);
      });
    }
  }
};
