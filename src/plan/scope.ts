import { createHash } from 'node:crypto';
import { isName } from '../relation/conditions.js';
import type { Dialect, DialectName, Sql } from '../relation/dialect.js';

/** What surveys have found: for each condition, whether any row meets it. */
export type Facts = ReadonlyMap<Sql, boolean>;

interface Definition {
  readonly sql: Sql;
  readonly uses: readonly string[];
  /** How many layers of SELECT lie under it. */
  readonly depth: number;
  /** The exploding definitions among it and all that it uses. */
  readonly explosions: readonly string[];
}

/** Spark pushes a filter down by inlining every name, in time exponential in the depth. It cannot pass a generator. */
const fences: Readonly<Record<DialectName, (from: Sql) => Sql>> = {
  duckdb: (from) => from,
  spark: (from) => `(SELECT inline(array(struct(*))) FROM ${from}) AS fenced`,
};

const definedName = /\bv_[0-9a-f]{12}\b/g;

/**
 * The named values of one relation's rows, and the questions that compiling them raised.
 *
 * A question that the facts do not answer gets the hopeful answer. The caller then surveys `questions` and compiles
 * again, until none is open. Clean data thus gets short SQL with no slow paths.
 */
export class Scope {
  readonly questions = new Set<Sql>();
  private readonly definitions = new Map<string, Definition>();

  constructor(
    readonly dialect: Dialect,
    private readonly relation: Sql,
    private readonly facts: Facts,
  ) {}

  /** Names `sql`, so that it is computed once a row, and not at all if nothing uses the name. */
  define(sql: Sql): Sql {
    return isName(sql) ? sql : this.add(sql, false);
  }

  /** Names each element of a list in turn. Whatever uses the name gets a row for each. */
  defineEach(list: Sql): Sql {
    return this.add(this.dialect.explode(list), true);
  }

  /** Whether any row meets the condition. Exact, and costs a pass. */
  ever(condition: Sql): boolean {
    const known = this.facts.get(condition);
    if (known === undefined) this.questions.add(condition);
    return known ?? false;
  }

  /** Whether it is cheap to prove that no row meets the condition, and none does. For dropping slow paths. */
  never(condition: Sql): boolean {
    return this.isStored(condition) && !this.ever(condition);
  }

  /** Whether `sql` uses only the relation's own columns. */
  isStored(sql: Sql): boolean {
    return this.namesIn(sql).length === 0;
  }

  /** The `defineEach` names that these depend on. Those with equal ones can share a SELECT. */
  explosionsOf(sqls: readonly Sql[]): string[] {
    const names = sqls.flatMap((sql) => this.namesIn(sql));
    return [...new Set(names.flatMap((name) => this.definitions.get(name)?.explosions ?? []))].sort();
  }

  /** A FROM item with the relation's columns, and every name that `sqls` use. */
  from(sqls: readonly Sql[]): Sql {
    const needed = new Set(sqls.flatMap((sql) => this.namesIn(sql)));
    const layers = new Map<string, Sql[]>();
    const found: [string, Definition][] = [];
    for (const name of needed) {
      const definition = this.definitions.get(name) as Definition;
      for (const used of definition.uses) needed.add(used);
      found.push([name, definition]);
    }
    // Explosions come last at their depth, since DuckDB's rowid exists only in the first layer.
    found.sort(([, left], [, right]) => left.depth - right.depth || left.explosions.length - right.explosions.length);
    for (const [name, { sql, depth, explosions }] of found) {
      // Two explosions in one SELECT would be zipped by DuckDB, so each has a layer of its own.
      const layer = explosions.includes(name) ? name : String(depth);
      layers.set(layer, [...(layers.get(layer) ?? []), `${sql} AS ${name}`]);
    }
    const layered = [...layers.values()].reduce(
      (inner, items, layer) => `(SELECT *, ${items.join(', ')}\nFROM ${inner}) AS layer${layer}`,
      this.relation,
    );
    return layers.size > 3 ? this.dialect.pick(fences)(layered) : layered;
  }

  /** A name is a digest of its SQL, so equal work is shared and facts stay true from one compilation to the next. */
  private add(sql: Sql, explodes: boolean): Sql {
    const name = `v_${createHash('sha1').update(sql).digest('hex').slice(0, 12)}`;
    if (!this.definitions.has(name)) {
      const uses = this.namesIn(sql);
      const depth = 1 + Math.max(0, ...uses.map((used) => this.definitions.get(used)?.depth ?? 0));
      this.definitions.set(name, {
        sql,
        uses,
        depth,
        explosions: [...this.explosionsOf(uses), ...(explodes ? [name] : [])],
      });
    }
    return name;
  }

  private namesIn(sql: Sql): string[] {
    return [...new Set(sql.match(definedName))].filter((name) => this.definitions.has(name));
  }
}
