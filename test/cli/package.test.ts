import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, rm, stat, symlink, utimes, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import { decodeJwt } from 'jose';
import { afterAll, beforeAll, describe, test } from 'vitest';
import { packagePath } from '../../lib/package.ts';
import { SeatClient } from '../../seat/client.ts';
import { meerkat, scratchDirectory, startServer } from '../support/server.ts';

const run = promisify(execFile);

let scratch;
let installed;
let env;

// Laid out as `npm install` would, with the one dependency that is not bundled linked, so that no registry is needed.
beforeAll(async () => {
  scratch = await scratchDirectory();
  installed = join(scratch, 'my tools', 'node_modules', 'meerkat');
  await mkdir(installed, { recursive: true });
  await run('npm', ['pack', '--ignore-scripts', '--offline', '--pack-destination', scratch], { cwd: packagePath('') });
  await run('sh', ['-c', 'tar -xf meerkat-*.tgz --strip-components 1 -C "$0"', installed], { cwd: scratch });
  await symlink(packagePath('node_modules/@napi-rs'), join(installed, '..', '@napi-rs'));
  await mkdir(join(scratch, 'bin'));
  await symlink(join(installed, 'bin', 'meerkat'), join(scratch, 'bin', 'meerkat'));
  const PATH = [join(scratch, 'bin'), dirname(process.execPath), process.env.PATH].join(':');
  env = { ...process.env, PATH, MEERKAT_DATA: join(scratch, 'data') };
});

afterAll(() => rm(scratch, { recursive: true }));

/** Every file that the build starts from, empty. */
async function emptySources(checkout) {
  for (const entry of [
    'cli/main.ts',
    'engine-image/barrier/main.ts',
    'pages/browser/main.ts',
    'pages/styles/index.css',
  ]) {
    await mkdir(dirname(join(checkout, entry)), { recursive: true });
    await writeFile(join(checkout, entry), '');
  }
}

async function script(path, body) {
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, `#!/bin/sh\n${body}\n`, { mode: 0o755 });
}

describe.concurrent('the packed package', () => {
  test('plays a match, and says where its recap and page are', async ({ expect }) => {
    const args = ['play', '--turns', '2', '--seed', '7', '--challengers', 'scripted,random', '--data', 'played'];
    const { stdout, stderr } = await run('meerkat', args, { env, cwd: scratch });
    expect(stderr).toBe('');
    expect(stdout.match(/^ +[1-6] +[0-5] +(scripted|random|ai-anchor) /gm)).toHaveLength(6);
    const [, recap, page] = /Recap: (.*)\nPage: +(.*)/.exec(stdout);
    expect(JSON.parse(await readFile(recap, 'utf8')).history).toHaveLength(3);
    expect(existsSync(page)).toBe(true);
  });

  test("runs the harness manual's commands, arena.py among them", async ({ expect }) => {
    const server = await startServer({ dataDirectory: env.MEERKAT_DATA, render: false });
    try {
      const manual = await readFile(join(installed, 'docs', 'harness.md'), 'utf8');
      const commands = [...manual.matchAll(/```sh\n(.*?)```/gs)].map(([, block]) => block).join('');
      const options = { cwd: installed, env: { ...env, MEERKAT_URL: server.url } };
      const { stdout } = await run('bash', ['-euo', 'pipefail', '-c', commands], options);
      expect(stdout.match(/^ +[1-6] +\d+ +seat \d +(scripted|random|idle|ai-anchor)$/gm)).toHaveLength(6);
      expect(stdout).toMatch(/{"rank":[1-6],"challenger":"mine"/);
      expect(stdout).toMatch(/"resumedTurn":2}/);
      expect((await server.harness('GET', '/bench/matches')).body).toMatchObject([{ resumedTurn: 2 }]);
    } finally {
      await server.stop();
    }
  });

  test("arena.py gives a seat's command its own token and key alone, and restarts it", async ({
    expect,
    onTestFinished,
  }) => {
    const server = await startServer({ render: false });
    onTestFinished(() => server.stop());
    const seen = join(scratch, 'seen');
    const agent = join(scratch, 'agent');
    await script(agent, `[ -f "${seen}" ] && exec meerkat drive --policy idle\nenv >"${seen}"\nexit 1`);
    const args = ['--url', server.url, '--turns', '1', '--json', 'idle', `mine=${agent}`, '--pass-env', 'mine=MY_KEY'];
    const arena = run('python3', [join(installed, 'drivers', 'arena.py'), ...args], {
      env: { ...env, MY_KEY: 'secret-of-mine', OTHER_KEY: 'secret-of-another', MEERKAT_TOKEN: server.token },
    });
    arena.child.stdin.end(server.token);
    const { phase, rank } = JSON.parse((await arena).stdout);
    expect([phase, rank.filter(({ dnf }) => dnf)]).toEqual(['Finished', []]);

    const held = await readFile(seen, 'utf8');
    expect(held.match(/secret-[\w-]+/g)).toEqual(['secret-of-mine']);
    expect(held.match(/eyJ[\w-]+\.[\w-]+\.[\w-]+/g).map((token) => decodeJwt(token).seat)).toEqual([1]);
  });

  test('every command describes itself and each of its flags', async ({ expect }) => {
    const listed = (await meerkat(['--help'])).stdout.split('Commands:')[1];
    const commands = listed.match(/(?<=^ {2})[a-z]+/gm).filter((command) => command !== 'help');
    expect(commands).toEqual(expect.arrayContaining(['setup', 'play', 'serve', 'token', 'drive', 'verify']));
    for (const command of commands) {
      const { stdout } = await meerkat([command, '--help']);
      expect(stdout).toMatch(new RegExp(`^Usage: meerkat ${command} .*\\n\\n\\S+ \\S+ \\S+`));
      expect(stdout).not.toMatch(/^ {2}--[\w-]+( <\S+>)? *$/m);
    }
  });

  test("uses the cached Node where the one on PATH is old, and says what to install where there's none", async ({
    expect,
  }) => {
    const old = join(scratch, 'old');
    await script(join(old, 'node'), 'echo v24.16.0');
    for (const tool of ['readlink', 'mkdir']) await symlink(`/bin/${tool}`, join(old, tool));
    const launch = () =>
      run(join(scratch, 'bin', 'meerkat'), ['--version'], { env: { PATH: old, XDG_CACHE_HOME: old } });
    await expect(launch()).rejects.toMatchObject({
      code: 1,
      stdout: '',
      stderr: expect.stringMatching(/Node 26.*micromamba/),
    });

    await mkdir(join(old, 'meerkat', 'node', 'bin'), { recursive: true });
    await symlink(process.execPath, join(old, 'meerkat', 'node', 'bin', 'node'));
    expect((await launch()).stdout).toMatch(/^\d+\.\d+\.\d+\n$/);
  });

  test('in a checkout, the launcher builds only when a source has changed', async ({ expect }) => {
    const checkout = join(scratch, 'checkout');
    const source = join(checkout, 'cli', 'main.ts');
    await emptySources(checkout);
    await mkdir(join(checkout, 'node_modules/@napi-rs'), { recursive: true });
    await run('cp', ['-r', packagePath('bin'), packagePath('package.json'), checkout]);
    await symlink(packagePath('node_modules/esbuild'), join(checkout, 'node_modules', 'esbuild'));
    for (const lock of ['package-lock.json', 'node_modules/.installed-lock.json'])
      await writeFile(join(checkout, lock), '{}');
    const launch = async () => (await run(join(checkout, 'bin', 'meerkat'), [], { env })).stdout;
    const builtAt = async () => (await stat(join(checkout, 'dist', 'meerkat.js'))).mtimeMs;

    await writeFile(source, 'console.log("one")');
    expect(await launch()).toBe('one\n');
    const first = await builtAt();
    expect([await launch(), await builtAt()]).toEqual(['one\n', first]);
    await writeFile(source, 'console.log("two")');
    await utimes(source, new Date(), new Date(first + 1000));
    expect(await launch()).toBe('two\n');
  });

  test('a running server, and the children that it starts later, outlive any number of builds', async ({
    expect,
    onTestFinished,
  }) => {
    const checkout = join(scratch, 'pulled');
    await emptySources(checkout);
    await mkdir(join(checkout, 'node_modules'));
    for (const lock of ['package-lock.json', 'node_modules/.installed-lock.json'])
      await writeFile(join(checkout, lock), '');
    await run('cp', ['-r', ...['bin', 'package.json', 'dist'].map(packagePath), checkout]);
    await run('cp', ['-r', packagePath('node_modules/@napi-rs'), join(checkout, 'node_modules')]);
    await symlink(packagePath('node_modules/esbuild'), join(checkout, 'node_modules', 'esbuild'));
    await run('touch', [join(checkout, 'dist/meerkat.js')]);
    const launcher = join(checkout, 'bin', 'meerkat');
    const data = ['--data', join(checkout, 'data')];
    const harnessToken = (await run(launcher, ['token', '--name', 'tester', ...data], { env })).stdout.trim();
    const server = spawn(launcher, ['serve', '--port', '0', '--no-render', ...data], { env });
    onTestFinished(() => void server.kill());
    const [url] = /http:\S+$/.exec(await once(createInterface(server.stdout), 'line'));

    async function pull(version) {
      await writeFile(join(checkout, 'cli/main.ts'), `console.log(${version})`);
      expect((await run(launcher, [], { env })).stdout).toBe(`${version}\n`);
    }
    for (const version of [1, 2, 3]) await pull(version);
    await run('find', [join(checkout, 'node_modules/@napi-rs'), '-mindepth', '1', '-delete']);

    const created = await fetch(`${url}/bench/matches`, {
      method: 'POST',
      headers: { authorization: `Bearer ${harnessToken}` },
      body: JSON.stringify({ scenario: 'arena-short', challengers: ['mine'] }),
    });
    const [{ token }] = (await created.json()).seats;
    expect(await new SeatClient({ url, token }).observe()).toMatchObject({ turn: 1, turnOpen: true });
    const picture = await fetch(`${url}/observe?format=png`, { headers: { authorization: `Bearer ${token}` } });
    expect(picture.headers.get('content-type')).toBe('image/png');

    server.kill();
    await once(server, 'exit');
    await pull(4);
    expect(await readdir(join(checkout, '.builds'))).toHaveLength(2);
  });

  test('a stack trace names source files and lines', async ({ expect }) => {
    const hook = join(scratch, 'print-stacks.cjs');
    await writeFile(hook, 'Error = class extends Error { constructor(m) { super(m); console.log(this.stack) } }');
    const failed = await run('meerkat', ['drive', '--policy', 'unknown'], {
      env: { ...env, NODE_OPTIONS: `--require ${hook}` },
    }).catch((error) => error);
    const [, file, line] = /meerkat\/(cli\/\S+\.ts):(\d+)/.exec(failed.stdout);
    expect((await readFile(packagePath(file), 'utf8')).split('\n')[line - 1]).toContain('there is no policy');
  });

  test('every library in the bundle is one that `npm audit --omit=dev` covers', async ({ expect }) => {
    const { packages } = JSON.parse(await readFile(packagePath('package-lock.json'), 'utf8'));
    const bundled = new Set();
    for (const name of await readdir(join(installed, 'dist'))) {
      if (!name.endsWith('.map')) continue;
      const { sources } = JSON.parse(await readFile(join(installed, 'dist', name), 'utf8'));
      for (const source of sources)
        bundled.add(/^\.\.\/((?:node_modules\/(?:@[^/]+\/)?[^/]+\/)+)/.exec(source)?.[1].slice(0, -1));
    }
    expect(bundled).toContain('node_modules/koa');
    expect([...bundled].filter((path) => packages[path]?.dev)).toEqual([]);
  });

  test('set-up changes nothing where all is installed, and says what to install where it cannot', async ({
    expect,
  }) => {
    expect(await meerkat(['setup'])).toMatchObject({
      code: 0,
      stderr: expect.stringMatching(/^meerkat: ready, with Freeciv 3\.0\.\d+ /),
    });
    const bare = await meerkat(['setup'], { env: { PATH: scratch } });
    expect(bare).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("counterparts of Debian's ffmpeg redis-server"),
    });
  });
});
