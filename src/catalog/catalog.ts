import { join } from 'node:path';
import type { ErrorCode } from '../errors/error-code.js';
import { nearestName } from '../errors/nearest-name.js';
import { QuadrilleError } from '../errors/quadrille-error.js';
import { type HomeOption, homeFolder } from '../files/home.js';
import { type LockOptions, type Turn, withLock } from '../files/lock.js';
import { readVersioned } from '../files/read-versioned.js';
import type { ListOptions } from '../options/catalog.js';
import { isText } from '../options/value-rules.js';
import { damagedEntry } from './damaged-entry.js';

const catalogVersion = 1;
/** Names are also parts of IRIs, URLs and paths. */
const legalName = /^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_.-]{0,99}$/u;

/** A URL may hold a password, so it is never quoted. */
const isUrl = (name: string): boolean => /^(?!virtual:|cache:)[\w:+]{1,40}:\/\//i.test(name);

export type ChangeOptions = HomeOption & Pick<LockOptions, 'within'>;

export interface Named {
  readonly name: string;
}

/** One kind of registered thing. Reads take no lock; each write is atomic, and none is lost to another writer's. */
export interface Section<Entry extends Named> {
  /** The section's file. */
  path(options?: HomeOption): string;
  /** Sorted by name. A damaged entry is left out here, and is an error where it is asked for by name. */
  list(options?: ListOptions): Promise<Entry[]>;
  find(name: string, options?: HomeOption): Promise<Entry | undefined>;
  /** An unknown name is an error that suggests the nearest. */
  get(name: string, options?: HomeOption): Promise<Entry>;
  /** A name that is taken is an error, unless `overwrite` is set. */
  put(entry: Entry, options?: ChangeOptions & { readonly overwrite?: boolean }): Promise<void>;
  update(name: string, change: (entry: Entry) => Entry, options?: ChangeOptions): Promise<Entry>;
  remove(name: string, options?: ChangeOptions): Promise<void>;
}

interface Stored<Entry> {
  readonly version: number;
  readonly entries: Entry[];
}

const nameOf = (entry: Named | null): string | undefined => (isText(entry?.name) ? entry.name : undefined);

export interface SectionRules<Entry> {
  /** Whether an entry has what its readers count on. */
  isWhole(entry: Entry): boolean;
  /** Such as `data source`. The file is named after it. */
  readonly noun: string;
  /** For a name that is not registered. */
  readonly unknownCode: ErrorCode;
  /** The command that registers one. */
  readonly addCommand: string;
  /** What to do about a name that is taken. */
  readonly takenHint?: string;
}

export function catalogSection<Entry extends Named>({
  noun,
  unknownCode,
  addCommand,
  takenHint,
  isWhole,
}: SectionRules<Entry>): Section<Entry> {
  const slug = noun.replaceAll(' ', '-');
  const path = (options?: HomeOption): string => join(homeFolder(options), 'catalog', `${slug}s.json`);

  /** Damaged entries too, which a change to another must keep. */
  const stored = async (options?: HomeOption): Promise<Entry[]> =>
    (await readVersioned<Stored<Entry>>(path(options), catalogVersion, ({ entries }) => Array.isArray(entries)))
      ?.entries ?? [];

  const isUsable = (entry: Entry): boolean => nameOf(entry) !== undefined && isWhole(entry);

  const checked = (entry: Entry, options?: HomeOption): Entry => {
    if (isUsable(entry)) return entry;
    throw damagedEntry(path(options), noun, JSON.stringify(entry.name));
  };

  const list = async (options: ListOptions = {}): Promise<Entry[]> =>
    (await stored(options)).filter((entry, at) => {
      if (isUsable(entry)) return true;
      const which = JSON.stringify(nameOf(entry)) ?? `number ${at + 1}`;
      options.onDamaged?.(damagedEntry(path(options), noun, which));
      return false;
    });

  const rewrite = (options: ChangeOptions | undefined, change: (entries: Entry[]) => Entry[]): Promise<void> => {
    const work = async (turn: Turn): Promise<void> => {
      const entries = change(await stored(options)).sort((a, b) => ((nameOf(a) ?? '') < (nameOf(b) ?? '') ? -1 : 1));
      await turn.write(path(options), { version: catalogVersion, entries });
    };
    return withLock(`${path(options)}.lock`, work, { within: options?.within });
  };

  const pick = (entries: readonly Entry[], name: string): Entry => {
    const entry = entries.find((known) => nameOf(known) === name);
    if (entry) return entry;
    if (isUrl(name)) {
      throw new QuadrilleError(unknownCode, `This takes the name of a registered ${noun}, not a URL.`, {
        hint: `To register one, run: quadrille ${addCommand}`,
      });
    }
    const nearest = nearestName(
      name,
      entries.flatMap((known) => nameOf(known) ?? []),
    );
    throw new QuadrilleError(unknownCode, `No ${noun} is named ${JSON.stringify(name)}.`, {
      hint: `${nearest ? `Did you mean "${nearest}"? ` : ''}To register one, run: quadrille ${addCommand}`,
    });
  };

  return {
    path,
    list,
    async find(name, options) {
      const entry = (await stored(options)).find((known) => nameOf(known) === name);
      return entry && checked(entry, options);
    },
    get: async (name, options) => checked(pick(await stored(options), name), options),
    async put(entry, options) {
      checkName(entry.name, noun);
      await rewrite(options, (entries) => {
        const others = entries.filter((known) => nameOf(known) !== entry.name);
        if (options?.overwrite || others.length === entries.length) return [...others, entry];
        throw new QuadrilleError('name-taken', `A ${noun} named "${entry.name}" is already registered.`, {
          hint: takenHint ?? 'Choose another name, or pass --overwrite.',
        });
      });
    },
    async update(name, change, options) {
      let changed: Entry | undefined;
      await rewrite(options, (entries) => {
        changed = change(checked(pick(entries, name), options));
        return [...entries.filter((entry) => nameOf(entry) !== name), changed];
      });
      return changed as Entry;
    },
    remove: (name, options) =>
      rewrite(options, (entries) => entries.toSpliced(entries.indexOf(pick(entries, name)), 1)),
  };
}

export function checkName(name: string, noun: string): void {
  if (legalName.test(name)) return;
  throw new QuadrilleError(
    'bad-name',
    `${isUrl(name) ? 'A URL' : JSON.stringify(name)} cannot be the name of a ${noun}.`,
    {
      kind: 'usage',
      hint: isUrl(name)
        ? 'Give a short name first, and then the URL.'
        : 'Use up to 100 letters, digits, "_", "-" and ".", and start with a letter, a digit or "_".',
    },
  );
}
