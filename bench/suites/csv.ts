import { join } from 'node:path';
import { floorSql } from '../csv/floor-sql.js';
import { workloadFiles } from '../csv/workload-files.js';
import { maplibScript, rmlMapping } from '../csv/workload-mappings.js';
import { workloads } from '../csv/workloads.js';
import { compare, fileWriter } from '../harness/compare.js';
import { morphKgc, peerPython } from '../harness/peers.js';
import { handWrittenSql } from '../harness/plain-sql.js';
import { quadrilleImport } from '../harness/quadrille.js';
import { runFolder, type Suite } from '../harness/suite.js';

/** CSV to an N-Triples file, with default settings, against the peers and hand-written SQL. */
export const suite: Suite = async (options) => {
  for (const [name, workload] of Object.entries(workloads).filter(([name]) => options.wants(name))) {
    const rows = Math.max(10, Math.round(workload.rows * options.scale));
    const { csv, sms, write } = await workloadFiles(name, rows);
    const output = join(runFolder, 'maplib.nt');
    const contenders = [
      quadrilleImport([sms, csv]),
      handWrittenSql(...floorSql(workload, csv)),
      fileWriter('maplib', [peerPython(), write('py', maplibScript(workload)), csv, output], output),
      morphKgc({ mappings: write('rml.ttl', rmlMapping(workload, csv)) }),
    ];
    await compare(`${name}: ${rows} rows`, contenders, options);
  }
};
