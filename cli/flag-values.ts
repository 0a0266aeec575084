import { InvalidArgumentError } from 'commander';

const unitSeconds: Readonly<Record<string, number>> = { s: 1, m: 60, h: 3600, d: 86_400 };

/** Seconds from `90`, `30s`, `15m`, `2h` or `1d`. */
export function duration(text: string): number {
  const [, amount, unit = 's'] = /^(\d{1,9}) ?([smhd])?$/i.exec(text) ?? [];
  const seconds = Number(amount) * (unitSeconds[unit.toLowerCase()] ?? 0);
  if (seconds > 0) return seconds;
  throw new InvalidArgumentError('Give a time such as 30s, 15m, 2h or 1d.');
}

export function bytes(text: string): number {
  const [, amount, unit = ''] = /^(\d{1,6}) ?([km])b?$/i.exec(text) ?? [];
  if (Number(amount) > 0) return Number(amount) * (/k/i.test(unit) ? 1e3 : 1e6);
  throw new InvalidArgumentError('Give a size such as 500KB or 16MB.');
}

export const wholeNumber =
  (least: number) =>
  (text: string): number => {
    if (/^\d{1,15}$/.test(text) && Number(text) >= least) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least}.`);
  };

/** For a flag that is repeated, or lists its values as a,b,c. */
export const list = (text: string, earlier: readonly string[] = []): string[] => [
  ...earlier,
  ...text
    .split(',')
    .map((value) => value.trim())
    .filter(Boolean),
];

export const names = (text: string): string[] => text.split(/[\s,]+/).filter(Boolean);
