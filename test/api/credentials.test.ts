import { createPublicKey, generateKeyPairSync } from 'node:crypto';
import { readdir, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { SignJWT, UnsecuredJWT } from 'jose';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { configuredRevocations } from '../../api/auth/revocation-list.ts';
import { listen } from '../../lib/http-server.ts';
import { mintHarnessToken, readHarnessToken } from '../../lib/tokens/harness-token.ts';
import { loadKey, loadKeys, publicKeyPem } from '../../lib/tokens/keys.ts';
import { parseRevocations } from '../../lib/tokens/revocations.ts';
import { meerkat, scratchDirectory, startServer } from '../support/server.ts';

const gander = generateKeyPairSync('ed25519').privateKey;
const ganderBefore = generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey;
const portal = generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey;
const stranger = generateKeyPairSync('ed25519').privateKey;

const claims = (more) => ({ sub: 'ci', groups: ['harness'], jti: 'id-1', exp: Date.now() / 1000 + 600, ...more });
const signed = (key, more = {}) =>
  new SignJWT(claims(more)).setProtectedHeader({ alg: key.asymmetricKeyType === 'ec' ? 'ES256' : 'EdDSA' }).sign(key);
const serviceToken = async (key, more) => `gsvc1.${await signed(key, more)}`;

let scratch;
let server;
const list = (token, headers = {}) => server.call('GET', '/bench/matches', { token, headers });

beforeAll(async () => {
  scratch = await scratchDirectory();
  const env = {
    MEERKAT_HARNESS_KEYS_FILE: join(scratch, 'gander.pem'),
    MEERKAT_REVOCATIONS: join(scratch, 'revoked'),
    MEERKAT_PORTAL_HEADER: 'X-Portal-Identity',
    MEERKAT_PORTAL_KEYS_FILE: join(scratch, 'portal.json'),
    MEERKAT_PORTAL_AUDIENCE: 'meerkat',
  };
  const pem = publicKeyPem(ganderBefore) + publicKeyPem(gander);
  await writeFile(env.MEERKAT_HARNESS_KEYS_FILE, `\ufeff${pem.replaceAll('\n', '\r\n')}`);
  await writeFile(env.MEERKAT_REVOCATIONS, '');
  const jwk = createPublicKey(portal).export({ format: 'jwk' });
  await writeFile(env.MEERKAT_PORTAL_KEYS_FILE, JSON.stringify({ keys: [jwk] }));
  server = await startServer({ env });
});

afterAll(async () => {
  await server?.stop();
  await rm(scratch, { recursive: true });
});

describe('harness tokens', () => {
  test('every operation that the API describes as needing one refuses a request without it', async () => {
    const { paths } = (await server.call('GET', '/openapi.json')).body;
    const guarded = Object.entries(paths).flatMap(([path, methods]) =>
      Object.entries(methods).flatMap(([method, { security }]) => (security[0]?.harness ? [[method, path]] : [])),
    );
    expect(guarded.length).toBeGreaterThanOrEqual(7);
    for (const [method, path] of guarded) {
      const { status, body } = await server.call(method.toUpperCase(), path.replace(/\{\w+\}/g, '0123456789abcdef'));
      expect([method, path, status, body.error]).toEqual([method, path, 401, expect.stringContaining('harness token')]);
    }
  });

  test('a token from any configured key is accepted', async () => {
    expect((await list(await serviceToken(gander))).status).toBe(200);
    expect((await list(await serviceToken(ganderBefore))).status).toBe(200);
  });

  test.each([
    ['an unknown key', () => serviceToken(stranger), 'not signed by a key'],
    ["the portal's key", () => serviceToken(portal), 'not signed by a key'],
    ['the key of seat tokens', async () => serviceToken(await loadKey(server.dataDirectory, 'match')), 'not signed'],
    ['no signature', async () => `gsvc1.${new UnsecuredJWT(claims()).encode()}`, 'not signed by a key'],
    ['a past expiry', () => serviceToken(gander, { exp: 1 }), 'has expired'],
    ['no expiry', () => serviceToken(gander, { exp: undefined }), 'needs a harness token'],
    ['no id to revoke it by', () => serviceToken(gander, { jti: undefined }), 'needs a harness token'],
    ['no prefix', () => signed(gander), 'needs a harness token'],
  ])('one with %s gets 401', async (_what, make, reason) => {
    expect(await list(await make())).toMatchObject({ status: 401, body: { error: expect.stringContaining(reason) } });
  });

  test('refusals are logged with the caller, and never with the token', async () => {
    const outsider = await serviceToken(gander, { sub: 'outsider', groups: ['admin'] });
    const forged = await serviceToken(stranger, { sub: 'forger' });
    expect((await list(outsider)).status).toBe(403);
    expect((await list(forged)).status).toBe(401);
    await expect.poll(server.log).toMatch(/"caller":null,"claimed":"forger","address":"127.0.0.1".*"status":401/);
    expect(server.log()).toMatch(/"caller":"outsider".*"path":"\/bench\/matches","status":403/);
    expect(server.log()).not.toContain(outsider.slice(-40));
  });

  test('`token` mints one and `token revoke` voids that one alone, without a restart', async () => {
    const data = ['--data', server.dataDirectory];
    const token = (await meerkat(['token', '--name', 'me', ...data])).stdout.trim();
    expect((await list(token)).status).toBe(200);

    const elsewhere = await meerkat(['token', 'revoke', token, '--data', scratch]);
    expect(elsewhere).toMatchObject({ code: 1, stderr: expect.stringContaining('was not issued from') });
    expect(await meerkat(['token', 'revoke', token, ...data])).toMatchObject({ code: 0 });
    expect((await list(token)).body.error).toContain('was revoked');
    expect((await list(server.token)).status).toBe(200);
  });

  test('a configured list is reread, and still holds when its file goes', async () => {
    const token = await serviceToken(gander, { jti: 'leaked' });
    expect((await list(token)).status).toBe(200);
    await writeFile(join(scratch, 'revoked'), '\ufeffleaked # in a log\r\n');
    expect((await list(token)).status).toBe(401);
    await rm(join(scratch, 'revoked'));
    expect((await list(token)).status).toBe(401);
  });

  test('a list at a URL is refreshed, and a page in its place changes nothing', async () => {
    let served = '["a"]';
    const issuer = await listen((_request, response) => response.end(served), { host: '127.0.0.1', port: 0 });
    const log = { error: vi.fn() };
    vi.useFakeTimers({ toFake: ['setInterval'] });
    const revoked = await configuredRevocations(issuer.url, log);
    served = 'a\nb';
    vi.advanceTimersToNextTimer();
    await expect.poll(revoked).toEqual(new Set(['a', 'b']));
    served = '<html>Sign in</html>';
    vi.advanceTimersToNextTimer();
    await expect.poll(() => log.error.mock.calls.length).toBeGreaterThan(0);
    expect(await revoked()).toEqual(new Set(['a', 'b']));
    vi.useRealTimers();
    await issuer.close();
  });

  test('a list reads the same however it is laid out', async () => {
    const token = await mintHarnessToken(gander, { name: 'me', groups: [], days: 1 });
    expect(parseRevocations(token)).toEqual(new Set([readHarnessToken(token).jti]));
    for (const table of ['a,leaked', '# ids\n["a"]', '{"ids": []}'])
      expect(() => parseRevocations(table)).toThrow(/line \d/);
    const gap = fc.constantFrom('\n', '\r\n', '\r', ' \n\n\t', '\n# a remark\n', ' # why\n');
    await fc.assert(
      fc.property(fc.array(fc.uuid()), gap, (ids, between) => {
        expect(parseRevocations(`\ufeff${ids.join(between)}${between}`)).toEqual(new Set(ids));
        expect(parseRevocations(JSON.stringify(ids, null, 2))).toEqual(new Set(ids));
      }),
      { seed: 1 },
    );
  });
});

describe('the portal', () => {
  const person = async (more, key = portal) => ({
    'X-Portal-Identity': await signed(key, { aud: 'meerkat', ...more }),
  });

  test.each([
    [200, 'in harness', () => person({})],
    [200, 'in admin', () => person({ groups: ['admin'] })],
    [403, 'in another group', () => person({ groups: ['staff'] })],
    [401, 'signed in to another service', () => person({ aud: 'wiki' })],
    [401, 'signed by another key', () => person({}, gander)],
    [401, 'with no expiry', () => person({ exp: undefined })],
    [401, 'named in a bare header', async () => ({ 'X-Portal-Identity': 'admin' })],
  ])('%i for a person %s', async (status, _what, headers) => {
    expect((await list(undefined, await headers())).status).toBe(status);
  });

  test("a form on another site cannot act in a person's name", async () => {
    const post = async (site) =>
      server.call('POST', '/bench/matches', { body: {}, headers: { ...(await person({})), 'Sec-Fetch-Site': site } });
    expect((await post('cross-site')).status).toBe(401);
    expect((await post('same-origin')).status).toBe(400);
  });
});

describe('configuration', () => {
  test.each([
    [{ MEERKAT_PORTAL_HEADER: 'X-User' }, 'an unsigned header is never trusted'],
    [{ MEERKAT_REVOCATIONS: 'no-such-list' }, 'MEERKAT_REVOCATIONS cannot be read'],
    [{ TURN_DEADLINE_SECONDS: '20m' }, 'TURN_DEADLINE_SECONDS=20m is not valid'],
  ])('the server does not start with %o', async (env, reason) => {
    const run = await meerkat(['serve', '--port', '0', '--data', scratch], { env });
    expect(run).toMatchObject({ code: 1, stderr: expect.stringMatching(new RegExp(`^meerkat: .*${reason}.*\\n$`)) });
  });

  test('callers that race to make the keys get the same ones, readable by their owner alone', async () => {
    const data = join(scratch, 'fresh');
    const keys = await Promise.all(Array.from({ length: 8 }, () => loadKeys(data)));
    expect(new Set(keys.flatMap(({ match, issuer }) => [publicKeyPem(match), publicKeyPem(issuer)])).size).toBe(2);
    expect(await readdir(join(data, 'keys'))).toEqual(['issuer.pem', 'match.pem']);
    for (const folder of [data, join(data, 'keys')]) expect((await stat(folder)).mode & 0o777).toBe(0o700);
    expect((await stat(join(data, 'keys', 'match.pem'))).mode & 0o777).toBe(0o600);
  });
});
