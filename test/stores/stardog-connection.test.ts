import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { resolveTarget } from '../../src/writeback/resolve-target.js';
import { scratch } from '../support/scratch.js';

const withPasswordFile = (text: string) => vi.stubEnv('HOME', scratch({ '.sdpass': text })('.'));

beforeEach(() => void withPasswordFile(''));
afterEach(() => vi.unstubAllEnvs());

// A target whose kind is known is resolved with no request.
describe('--server', () => {
  it.each([
    ['http://127.0.0.1', 'http://127.0.0.1:5820/kg'],
    ['https://ann:a:1@localhost/under/', 'https://localhost:5820/under/kg'],
    ['http://[::1]/', 'http://[::1]:5820/kg'],
    ['http://127.0.0.1:80', 'http://127.0.0.1/kg'],
    ['https://ann:pw@127.0.0.1:443', 'https://127.0.0.1/kg'],
  ])('takes %s', async (server, url) => expect(await resolveTarget('kg', { server })).toMatchObject({ url }));
});

describe('the password file', () => {
  const login = async (db: string, options = {}) =>
    (await resolveTarget(db, { server: 'http://localhost', ...options })).login;

  it('gives the first login that fits, unless one is given', async () => {
    withPasswordFile(
      '# logins\r\n\r\nother:*:*:ann:no\nlocalhost:1:*:ann:no\n*:*:*:*:any\nlocalhost:5820:kg:ann:a\\:b\\\\c\n*:*:*:bob:last\n',
    );
    expect(await login('kg')).toMatchObject({ username: 'ann', password: 'a:b\\c' });
    expect(await login('crm')).toMatchObject({ username: 'bob', password: 'last' });
    expect(await login('kg', { username: 'eve' })).toMatchObject({ username: 'eve', password: 'any' });
    expect(await login('kg', { username: 'eve', password: 'own' })).toMatchObject({ password: 'own' });
    expect(await login('kg', { token: 't' })).toEqual({ kind: 'token', token: 't' });
    expect(await login('http://127.0.0.1:1/kg', { kind: 'fuseki' })).toBeUndefined();
  });

  it('names a bad line without quoting it', async () => {
    withPasswordFile('# logins\nlocalhost:ann:planted\n');
    await expect(login('kg')).rejects.toMatchObject({
      place: { line: 2 },
      message: expect.not.stringContaining('planted'),
    });
  });
});
