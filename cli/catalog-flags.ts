import { type Command, Option } from 'commander';
import { QuadrilleError } from '../src/errors/quadrille-error.js';
import { refuseKerberos } from './flags.js';

const stardogFlags = [
  '--server <url>',
  '-u, --username <user>',
  '-p, --passwd <password>',
  '-P, --ask-password',
  '--token <token>',
  '--run-as <user>',
  '--krb5',
  '--krb5-disable-rdns',
];

/** `stardog-admin` logs in to a server for its catalog. Ours is local, so its scripts run without those flags' effect. */
export function acceptStardogFlags(command: Command): Command {
  const isOwn = ({ long }: Option): boolean => command.options.some((own) => own.long === long);
  const options = stardogFlags.map((flags) => new Option(flags).hideHelp()).filter((option) => !isOwn(option));
  const hidden = [...options, new Option('-v, --verbose').hideHelp()];
  for (const option of hidden) command.addOption(option);
  return command.hook('preAction', () => {
    refuseKerberos(command.opts());
    const given = options.filter((option) => command.getOptionValue(option.attributeName()) !== undefined);
    if (given.length > 0) console.error(`Ignoring ${given.map(({ long }) => long).join(', ')}: the catalog is local.`);
    for (const option of hidden) command.setOptionValue(option.attributeName(), undefined);
  });
}

/** A `stardog-admin` command that has no counterpart here. */
export function refuseCommand(parent: Command, name: string, hint: string): void {
  const command = parent.command(name, { hidden: true }).allowUnknownOption().allowExcessArguments();
  command.action(() => {
    throw new QuadrilleError('unsupported-command', `${parent.name()} ${name} is not supported.`, {
      kind: 'usage',
      hint,
    });
  });
}
