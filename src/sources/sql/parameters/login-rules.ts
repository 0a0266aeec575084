import { badParameter, contradiction, type GivenParameter, type SortedParameters } from './sort-parameters.js';
import { badValue } from './tls-mode.js';

/** How a PostgreSQL server may ask for the login. Each rule is the setting that makes it. */
export interface LoginRules {
  /** In libpq's words. */
  readonly methods?: { readonly allowed: readonly string[]; readonly by: GivenParameter };
  readonly channelBinding?: GivenParameter;
}

const possible = ['password', 'md5', 'scram-sha-256', 'none'];
const known = [...possible, 'gss', 'sspi', 'oauth'];

export function loginRules({ honoured }: SortedParameters): LoginRules {
  const binding = honoured.get('channel_binding');
  const channelBinding = binding?.value === 'require' ? binding : undefined;
  const by = honoured.get('require_auth');
  if (!by?.value) return { channelBinding };
  const written = by.value.split(',').map((method) => method.trim());
  const negates = written.every((method) => method.startsWith('!'));
  const named = negates ? written.map((method) => method.slice(1)) : written;
  if (!named.every((method) => known.includes(method)))
    badValue(by, `a list of ${possible.join(', ')}, with ! before all or none of them`);
  const allowed = possible.filter((method) => named.includes(method) !== negates);
  if (allowed.length === 0)
    throw badParameter(`The setting ${by.label} allows no login that Quadrille has.`, 'Allow scram-sha-256.');
  if (channelBinding && !allowed.includes('scram-sha-256')) throw contradiction(by, channelBinding);
  return { channelBinding, methods: { allowed, by } };
}
