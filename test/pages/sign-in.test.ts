// A browser reaches the API through a proxy that ends TLS, as an ingress or a portal does.
import { execFileSync } from 'node:child_process';
import { createPublicKey, generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { readFile, rm, writeFile } from 'node:fs/promises';
import { request } from 'node:http';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { SignJWT } from 'jose';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { DESKTOP, expectUsable, startBrowser } from '../support/browser.ts';
import { scratchDirectory, startServer } from '../support/server.ts';

const portalKey = generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey;

let scratch, server, proxy, browser, match;
/** Whom the proxy vouches for; nobody when undefined. */
let identity;

const person = (groups) =>
  new SignJWT({ groups })
    .setProtectedHeader({ alg: 'ES256' })
    .setSubject('viewer')
    .setExpirationTime('10m')
    .sign(portalKey);
const open = (path = '') =>
  browser.open(`https://127.0.0.1:${proxy.address().port}/match/${match}${path}`, DESKTOP, { ignoreHTTPSErrors: true });
const mapIsShown = (page) =>
  expect.poll(() => page.$eval('main img', (image) => image.naturalWidth).catch(() => 0)).toBeGreaterThan(0);

beforeAll(async () => {
  scratch = await scratchDirectory();
  const [tls, keys] = [join(scratch, 'tls.pem'), join(scratch, 'portal.pem')];
  const certificate = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=127.0.0.1 -keyout -';
  await writeFile(tls, execFileSync('openssl', certificate.split(' '), { stdio: 'pipe' }));
  await writeFile(keys, createPublicKey(portalKey).export({ type: 'spki', format: 'pem' }));
  const env = { MEERKAT_PORTAL_HEADER: 'x-portal', MEERKAT_PORTAL_KEYS_FILE: keys };
  [server, browser] = await Promise.all([startServer({ env, render: false }), startBrowser()]);
  ({ match } = await server.create({ challengers: ['a'] }));

  const pem = await readFile(tls);
  proxy = createServer({ key: pem, cert: pem }, (incoming, response) => {
    const headers = { ...incoming.headers, 'x-forwarded-proto': 'https', ...(identity && { 'x-portal': identity }) };
    const forwarded = request(server.url + incoming.url, { method: incoming.method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
    incoming.pipe(forwarded).on('error', () => response.destroy());
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
});

afterAll(async () => {
  proxy?.close().closeAllConnections();
  await Promise.all([server?.stop(), browser?.close(), rm(scratch, { recursive: true })]);
});

test('a wrong token can be typed again, a pasted header works, and signing out voids every copy of the cookie', async () => {
  await using page = await open();
  await page.fill('[name=token]', 'nonsense');
  await page.keyboard.press('Enter');
  await page.waitForSelector('text=That did not work');
  await expectUsable(page, 'refused');
  await page.fill('[name=token]', ` Bearer ${server.token} `);
  await page.keyboard.press('Enter');
  await mapIsShown(page);

  const [cookie] = await page.context().cookies();
  expect(cookie).toMatchObject({ secure: true, httpOnly: true, sameSite: 'Lax' });
  const withCopy = async () =>
    (
      await server.call('GET', `/bench/matches/${match}/recap`, {
        headers: { cookie: `${cookie.name}=${cookie.value}` },
      })
    ).status;
  expect(await withCopy()).toBe(200);
  await page.click('text=Sign out');
  await page.waitForSelector('h1:text("Matches")');
  expect([await withCopy(), await page.context().cookies()]).toEqual([401, []]);
});

test("a person whom the portal vouches for watches without a token, if in the harness's group", async () => {
  identity = await person(['admin']);
  await using page = await open('/seat/0/turn/1');
  await mapIsShown(page);
  identity = await person(['guests']);
  expect((await page.reload()).status()).toBe(401);
  expect(await page.locator('main img').count()).toBe(0);
});
