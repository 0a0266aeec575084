import { createHash } from 'node:crypto';

/** 32 hexadecimal digits that stand for a JSON value. */
export const digest = (value: unknown): string =>
  createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 32);
