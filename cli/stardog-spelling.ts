const joinedCommand = /^(virtual|cache|data-source)-(import|add|list|remove|mappings|create|refresh|status|drop)$/;

/** Rewrites what `stardog-admin` accepts and commander cannot: `-pc`, `virtual-import`, flags before the command. */
export function fromStardogSpelling(args: readonly string[]): string[] {
  const rest = [...args];
  const leading: string[] = [];
  while (/^--(server(=|$)|krb5)/.test(rest[0] ?? '')) leading.push(...rest.splice(0, rest[0] === '--server' ? 2 : 1));
  const joined = joinedCommand.exec(rest[0] ?? '');
  if (joined) rest.splice(0, 1, ...joined.slice(1));
  const end = rest.includes('--') ? rest.indexOf('--') : rest.length;
  const flags = rest.slice(0, end).map((arg) => (arg === '-pc' ? '--partition-column' : arg));
  return [...flags, ...leading, ...rest.slice(end)];
}
