import type { Properties } from '../../catalog/properties.js';
import { QuadrilleError } from '../../errors/quadrille-error.js';
import { settingsFor } from './vendors.js';

const securityName =
  /^(?:jdbc\.|sql\.|(?=[^.]*$)|(?=ssl\.|tls\.))(?:(?:use|require|server|enabled)?[-_.]?(?:ssl|tls)|.*(?:encrypt|certificate|trust_?store|key_?store|socketfactory|require_?auth|channel_?binding|gssenc))/i;

export const isSecurityName = (name: string): boolean => securityName.test(name);

/** Of Stardog's connection pool, where they reach the driver and the server. */
const poolKeys: Readonly<Record<string, string>> = {
  connectionProperties: 'Write each of its parameters as ext.NAME=VALUE.',
  initSQL: `Set a role or a variable with ${settingsFor('sessionSetting')}, or in the user's account.`,
};

/** A driver is given only the URL and the `ext.*` keys, so a security setting anywhere else would do nothing. */
export function refuseStraySettings(properties: Properties): void {
  for (const [key, value] of Object.entries(properties)) {
    const name = key.replace(/^(?:jdbc|sql)\./, '');
    const isPoolKey = Object.hasOwn(poolKeys, name);
    if (value === '' || !(isPoolKey || isSecurityName(key))) continue;
    throw new QuadrilleError('bad-property', `The property ${key} does not reach the database.`, {
      hint: isPoolKey ? poolKeys[name] : `Write it as a parameter of jdbc.url, or as ext.${name}.`,
    });
  }
}
