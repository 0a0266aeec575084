import { InvalidArgumentError } from 'commander';

const unitSeconds: Readonly<Record<string, number>> = { s: 1, m: 60, h: 3600, d: 86_400 };

/** Seconds from `90`, `30s`, `15m`, `2h` or `1d`. */
export function duration(text: string): number {
  const [, amount, unit = 's'] = /^(\d{1,9}) ?([smhd])?$/i.exec(text) ?? [];
  const seconds = Number(amount) * (unitSeconds[unit.toLowerCase()] ?? 0);
  if (seconds > 0) return seconds;
  throw new InvalidArgumentError('Give a time such as 30s, 15m, 2h or 1d.');
}
