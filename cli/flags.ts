import { readFile } from 'node:fs/promises';
import { type Command, Option as Flag } from 'commander';
import { QuadrilleError, usageError } from '../src/errors/quadrille-error.js';
import { readPrefixes } from '../src/index.js';
import type { Notation, Option, OptionsOf, Schema } from '../src/options/schema.js';
import { bytes, duration, list, names, wholeNumber } from './flag-values.js';

/** As commander gives them. Those named here are the command line's own. */
export interface Flags {
  readonly json?: boolean;
  readonly [name: string]: unknown;
}

type Addition = (command: Command) => Command;

interface Reader {
  /** While the line is parsed, so that an error names the flag. */
  readonly parse?: (text: string) => unknown;
  /** Once the whole line is known to be right. */
  readonly load?: (file: string) => Promise<unknown>;
}

const readers: Readonly<Record<Notation, Reader>> = {
  count: { parse: wholeNumber(1) },
  size: { parse: bytes },
  time: { parse: duration },
  names: { parse: names },
  textFile: { load: async (file) => file && new TextDecoder().decode(await readFile(file)) },
  prefixFile: { load: readPrefixes },
};

/** The command line's own flags that go with an option wherever it is. */
const companions: Readonly<Record<string, Addition>> = {
  password: (command) => command.option('-P, --ask-password', 'ask for the password, or read it from standard input'),
  server: (command) =>
    command.addOption(new Flag('--krb5').hideHelp()).addOption(new Flag('--krb5-disable-rdns').hideHelp()),
};

export const addJsonFlag: Addition = (command) => command.option('--json', 'print the result as JSON');

/** Adds the flags of a schema. `after` puts a heading, or a flag that is no option of the library, behind one of them. */
export function addFlags<Options extends Schema>(
  command: Command,
  schema: Options,
  after: { readonly [Name in keyof Options]?: Addition } = {},
): Command {
  for (const [name, option] of Object.entries(schema)) {
    if (option.flag === undefined) continue;
    command.addOption(
      parsing(new Flag(option.flag, option.help), option).makeOptionMandatory(option.isRequired === true),
    );
    companions[name]?.(command);
    after[name]?.(command);
  }
  return command;
}

function parsing(flag: Flag, { notation, rule: { shape } }: Option): Flag {
  const parse = notation && readers[notation].parse;
  if (parse) return flag.argParser(parse);
  if (shape.kind === 'whole') return flag.argParser(wholeNumber(shape.least));
  if (shape.kind === 'choice') return flag.choices(shape.values);
  return shape.kind === 'texts' ? flag.argParser(list) : flag;
}

/** Turns flags into the library's options. It may ask for a password. */
export async function readFlags<Options extends Schema>(schema: Options, flags: Flags): Promise<OptionsOf<Options>> {
  refuseKerberos(flags);
  if (flags.askPassword && flags.passwd !== undefined)
    throw usageError('--passwd cannot be used with --ask-password.', 'Leave one of them out.');
  const options: Record<string, unknown> = {};
  for (const [name, { flag, notation }] of Object.entries(schema)) {
    const given = flag && flags[new Flag(flag).attributeName()];
    const load = notation && readers[notation].load;
    if (given !== undefined) options[name] = load ? await load(String(given)) : given;
  }
  if (flags.askPassword) options.password = await (await import('./ask-password.js')).askPassword();
  return options as OptionsOf<Options>;
}

export function refuseKerberos({ krb5, krb5DisableRdns }: Flags): void {
  if (!krb5 && !krb5DisableRdns) return;
  const flag = krb5 ? '--krb5' : '--krb5-disable-rdns';
  throw new QuadrilleError('unsupported-flag', `${flag} is not supported: Quadrille has no Kerberos login.`, {
    kind: 'usage',
    hint: 'Use --token, or -u with -P.',
  });
}
