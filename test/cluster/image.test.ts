// The image by itself, with no operator and no mount, as `docker run` would start it.
import { readFile } from 'node:fs/promises';
import { test } from 'vitest';
import { kube, run } from './support/cluster.ts';

function start(name, image, ...args) {
  const containers = [{ name, image, args, resources: { requests: { cpu: '100m' } } }];
  return kube.create({
    kind: 'Pod',
    metadata: { name, namespace: 'default' },
    spec: { containers, restartPolicy: 'Never' },
  });
}
const podStatus = async (name) => (await kube.get('Pod', { namespace: 'default', name })).status;

test.concurrent('the default image plays and renders a match', async ({ expect }) => {
  await start('play', 'localhost/meerkat:renderer', 'play', '--turns', '2');
  await expect.poll(async () => (await podStatus('play')).phase).toMatch(/Succeeded|Failed/);
  expect(await run('kubectl', ['logs', '--namespace=default', 'play'])).toMatch(/\/data\/matches\/\w{16}\/index\.html/);
  expect((await podStatus('play')).phase).toBe('Succeeded');
});

test.concurrent('the image serves the API and its manuals, and lists the libraries in its bundle', async ({
  expect,
}) => {
  await start('serve', 'localhost/meerkat:slim', 'serve', '--host', '0.0.0.0');
  await expect.poll(async () => (await podStatus('serve')).podIP).toBeDefined();
  const { podIP } = await podStatus('serve');
  for (const path of ['/health', '/', '/bench/help/harness', '/bench/help/agent']) {
    await expect.poll(async () => (await fetch(`http://${podIP}:8080${path}`)).status).toBe(200);
  }
  const manifests = ['koa', 'zod', 'jose'].map((name) => `/opt/meerkat/node_modules/${name}/package.json`);
  const listed = await run('kubectl', [
    'exec',
    '--namespace=default',
    'serve',
    '--',
    'grep',
    '-h',
    '"version"',
    ...manifests,
  ]);
  const { packages } = JSON.parse(await readFile('package-lock.json', 'utf8'));
  expect(listed.match(/[\d.]+/g)).toEqual(
    ['koa', 'zod', 'jose'].map((name) => packages[`node_modules/${name}`].version),
  );
  await kube.delete('Pod', { namespace: 'default', name: 'serve' });
});
