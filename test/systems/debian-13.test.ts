// A new Debian 13 in a chroot, whose own Freeciv is 3.1. It has sudo, its own Node 20, npm and micromamba. Needs root.
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { chmod, cp, readdir, readFile, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { packagePath } from '../../lib/package.ts';
import { meerkat, scratchDirectory } from '../support/server.ts';

const HOME = '/home/ada';
/** What this machine needs in order to reach its package registries. */
const NETWORK = /^(NODE_EXTRA_CA_CERTS|SSL_CERT_FILE|CURL_CA_BUNDLE|(https?|no)_proxy)$/i;

const bash = (script, ...args) =>
  promisify(execFile)('bash', ['-euo', 'pipefail', '-c', script, '-', ...args], { maxBuffer: 2 ** 26 });

let scratch;
let root;
let playedOn12;

/** Runs a shell command in the user's clone. Its mounts and processes end with it. */
function inDebian13(command, user = 'ada') {
  const network = Object.entries(process.env).flatMap(([name, value]) =>
    NETWORK.test(name) ? `${name}=${value}` : [],
  );
  const env = ['PATH=/usr/local/bin:/usr/bin:/usr/sbin', `HOME=${user === 'root' ? '/root' : HOME}`, ...network];
  const enter = `mount --bind "$0" "$0" && cd "$0" && mount -t proc proc proc && mount --rbind /dev dev && exec chroot . "$@"`;
  const asUser = ['setpriv', `--reuid=${user}`, `--regid=${user}`, '--init-groups', 'env', '-i', ...env];
  const shell = ['sh', '-c', `cd ${HOME}/meerkat && ${command}`];
  return bash('unshare --mount --pid --fork --kill-child sh -c "$@"', enter, root, ...asUser, ...shell);
}

beforeAll(async () => {
  scratch = await scratchDirectory();
  await chmod(scratch, 0o755);
  root = join(scratch, 'debian-13');
  await bash(
    `command -v mmdebstrap || { apt-get -qq update && apt-get -qq install --no-install-recommends mmdebstrap; }
     mmdebstrap --quiet --variant=apt --include=ca-certificates,passwd,sudo,nodejs,freeciv-server \\
       --dpkgopt=force-unsafe-io trixie "$1"
     chroot "$1" useradd --create-home ada
     echo 'ada ALL=(ALL) NOPASSWD: ALL' >"$1/etc/sudoers.d/ada"
     cp /etc/hosts "$1/etc"
     cp /etc/ssl/certs/ca-certificates.crt "$1/etc/ssl/certs"
     cp -R /usr/local/share/ca-certificates "$1/usr/local/share"
     cp "$(command -v micromamba)" "$1/usr/local/bin"
     # Debian's own npm is 300 packages, and any npm will do.
     cp -R "$2/../lib/node_modules/npm" "$1/usr/local/lib"
     sed -i '1c#!/usr/bin/env node' "$1/usr/local/lib/npm/bin/npm-cli.js"
     ln -s ../lib/npm/bin/npm-cli.js "$1/usr/local/bin/npm"
     mkdir "$1${HOME}/meerkat"
     cd "$3" && git ls-files -z --cached --others --exclude-standard | tar -c --null --ignore-failed-read -T - | tar -x -C "$1${HOME}/meerkat"`,
    root,
    dirname(process.execPath),
    packagePath(''),
  );
  const data = join(scratch, 'data');
  const played = await meerkat(['play', '--challengers', 'scripted,random', '--no-render', '--json', '--data', data]);
  playedOn12 = `${HOME}/played-on-12`;
  await cp(join(data, 'matches', JSON.parse(played.stdout).match), root + playedOn12, { recursive: true });
  await bash('chroot "$1" chown -R ada:ada "$2"', root, HOME);
});

afterAll(() => bash('rm -rf --one-file-system "$1"', scratch));

test('`npm start` sets up, plays and renders, for an ordinary user with sudo', async () => {
  const { stdout, stderr } = await inDebian13('npm start');
  expect(stderr).toMatch(/meerkat: ready, with Freeciv 3\.0\.\d+ and Node 26/);
  expect(stdout.match(/^ +[1-6] +[0-5] +scripted /gm)).toHaveLength(6);
  const [, page] = /Page: +(.*)/.exec(stdout);
  expect(await readdir(root + join(dirname(page), 'media'))).toContain('world.mp4');
});

test("the system's own Freeciv is left as it was, and a second set-up does nothing", async () => {
  expect((await inDebian13('/usr/games/freeciv-server --version 2>&1')).stdout).toMatch(/ 3\.1\.\d/);
  expect((await inDebian13('bin/meerkat setup --for play')).stderr).toMatch(/^meerkat: ready[^\n]*\n$/);
});

test('a match that was played on Debian 12 verifies there', async () => {
  expect(await readFile('/etc/debian_version', 'utf8')).toMatch(/^12\./);
  await expect(inDebian13(`bin/meerkat verify ${playedOn12}`)).resolves.toBeDefined();
});

test("root gets an engine of its own, but never from a mirror without Debian's signature", async () => {
  const unsigned = 'Suite: oldstable\nCodename: bookworm\nComponents: main\nArchitectures: amd64 arm64\n';
  const mirror = createServer((request, response) => {
    response.statusCode = request.url.endsWith('/Release') ? 200 : 404;
    response.end(unsigned);
  }).listen(0, '127.0.0.1');
  await once(mirror, 'listening');
  onTestFinished(() => void mirror.close());
  await writeFile(`${root}/root/setup`, `XDG_CACHE_HOME=${HOME}/.cache exec bin/meerkat setup --for play`);

  const url = `http://127.0.0.1:${mirror.address().port}`;
  await expect(inDebian13(`MEERKAT_DEBIAN_MIRROR=${url} sh /root/setup`, 'root')).rejects.toMatchObject({
    stderr: expect.stringMatching(/no Freeciv with Debian's signature came from.*is not signed/s),
  });
  expect(existsSync(`${root}/var/cache/meerkat/freeciv-3.0`)).toBe(false);
  expect((await inDebian13('sh /root/setup', 'root')).stderr).toContain('ready, with Freeciv 3.0');
});
