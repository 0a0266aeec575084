import type { PathNode, PathStep } from './extraction.js';

/** For each node at which a value other than null has stood, the keys that were met there. */
export type Sightings = Map<PathNode, Set<string>>;

/** A key that has been met, with the one that followed it last, since documents mostly repeat their order. */
export interface Member {
  /** As the file spells it, with its quotes. */
  readonly bytes: Buffer;
  readonly position: Position | undefined;
  next: Member | undefined;
}

/** Keys that are data, such as ids, are not worth remembering past this. */
const maxMembers = 2_000;

const follow = (nodes: readonly PathNode[], fits: (step: PathStep) => boolean): PathNode[] =>
  nodes.flatMap(({ edges }) => edges.filter(({ step }) => fits(step)).map(({ node }) => node));

const withLoneItems = (node: PathNode): PathNode[] => [
  node,
  ...follow([node], ({ kind }) => kind === 'each').flatMap(withLoneItems),
];

/** All the nodes that apply to one place in a document. Each answer is worked out once, when it is first needed. */
export class Position {
  private array: Match | undefined;
  private single: Match | undefined;
  private nothing: Match | undefined;

  constructor(
    private readonly nodes: readonly PathNode[],
    private readonly sightings: Sightings,
  ) {}

  asArray(): Match {
    this.array ??= new Match(this.nodes, this.sightings);
    return this.array;
  }

  /** An object, string, number or boolean. */
  asSingle(): Match {
    this.single ??= new Match(this.nodes.flatMap(withLoneItems), this.sightings);
    return this.single;
  }

  asNull(): Match {
    this.nothing ??= new Match(this.nodes, new Map());
    return this.nothing;
  }
}

/** What to do with one kind of value at a position, and where its parts lead. */
export class Match {
  /** Parents first. */
  readonly levels: readonly number[];
  readonly columns: readonly number[];
  readonly keyColumns: readonly number[];
  readonly expects: PathNode['expects'];
  readonly wrapsRows: boolean;
  firstMember: Member | undefined;
  private readonly members = new Map<string, Member>();
  private readonly byKey = new Map<string, Position | undefined>();
  private readonly byIndex = new Map<number, Position | undefined>();
  private readonly otherMember: Position | undefined;
  private readonly otherItem: Position | undefined;

  constructor(
    private readonly nodes: readonly PathNode[],
    private readonly sightings: Sightings,
  ) {
    this.levels = nodes.flatMap(({ level }) => level ?? []);
    this.columns = nodes.flatMap(({ column }) => column ?? []);
    this.keyColumns = nodes.flatMap(({ keyColumn }) => keyColumn ?? []);
    this.expects = nodes.find(({ expects }) => expects)?.expects;
    this.wrapsRows = nodes.some(({ wrapsRows }) => wrapsRows);
    for (const node of nodes) if (!sightings.has(node)) sightings.set(node, new Set());
    const position = (fits: (step: PathStep) => boolean): Position | undefined => {
      const next = follow(nodes, (step) => step.kind === 'any' || fits(step));
      return next.length > 0 ? new Position(next, sightings) : undefined;
    };
    this.otherMember = position(({ kind }) => kind === 'otherKey');
    this.otherItem = position(({ kind }) => kind === 'each');
    for (const { step: named } of nodes.flatMap(({ edges }) => edges)) {
      if (named.kind === 'key')
        this.byKey.set(
          named.key,
          position((step) => step.kind === 'key' && step.key === named.key),
        );
      if (named.kind !== 'index') continue;
      this.byIndex.set(
        named.index,
        position((step) => step.kind === 'each' || (step.kind === 'index' && step.index === named.index)),
      );
    }
  }

  item(index: number): Position | undefined {
    return (this.byIndex.size > 0 && this.byIndex.get(index)) || this.otherItem;
  }

  /** `spelling` is a valid JSON string, with its quotes. */
  member(spelling: string): Member {
    const known = this.members.get(spelling);
    if (known) return known;
    const key: string = spelling.includes('\\') ? JSON.parse(spelling) : spelling.slice(1, -1);
    const named = this.byKey.get(key);
    const member = { bytes: Buffer.from(spelling), position: named ?? this.otherMember, next: undefined };
    if (named || this.members.size < maxMembers) {
      this.members.set(spelling, member);
      for (const node of this.nodes) this.sightings.get(node)?.add(key);
    }
    return member;
  }

  /** Whether `member` may be linked to as a guess. Links to forgotten keys would keep them all alive. */
  get remembersAll(): boolean {
    return this.members.size < maxMembers;
  }
}
