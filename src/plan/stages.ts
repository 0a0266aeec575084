import { stored } from '../relation/build.js';
import type { Dialect } from '../relation/dialect.js';
import type { Relation } from '../relation/relation.js';
import type { Sql } from '../relation/scalar.js';
import { toSql } from '../relation/to-sql.js';
import type { Stage } from './plan.js';

export interface Stages {
  readonly all: readonly Stage[];
  /** Gives a scan of the stage that holds these rows. Equal relations share one. */
  holding(relation: Relation): Relation;
}

/** The stages of one purpose. Their names are `prefix` and a number. */
export function newStages(prefix: string, purpose: string, dialect: Dialect): Stages {
  const all: Stage[] = [];
  const scans = new Map<Sql, Relation>();
  const holding = (relation: Relation): Relation => {
    const sql = toSql(relation, dialect);
    if (!scans.has(sql)) {
      const name = `${prefix}_${all.length}`;
      all.push({ name, purpose, relation });
      scans.set(sql, stored(name, relation));
    }
    return scans.get(sql) as Relation;
  };
  return { all, holding };
}
