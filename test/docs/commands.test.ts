// The commands of the pages, as they are written. Those that need a server or a cluster run in its own tests.
import { existsSync } from 'node:fs';
import { mkdir, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, describe, test } from 'vitest';
import { parse } from 'yaml';
import { experimentDocument, playerDocument, writeDocuments } from '../experiments/fixtures.ts';
import { KEY, startProviders } from '../support/providers/index.ts';
import { scratchDirectory } from '../support/server.ts';
import { example, shell } from './examples.ts';

const scratch = await scratchDirectory();
const providers = await startProviders({ record: false });
afterAll(() => Promise.all([providers.close(), rm(scratch, { recursive: true })]));

/** A reader with a folder and a data directory of their own, whose providers are all on loopback. */
async function reader(name) {
  const cwd = join(scratch, name);
  await mkdir(join(cwd, 'examples'), { recursive: true });
  return { cwd, env: { ...providers.env, MEERKAT_DATA: join(cwd, 'data') } };
}

const standingsIn = (stdout) => [...stdout.matchAll(/^ +[1-6] +[0-5] +(\S+) /gm)].map(([, name]) => name).sort();
const MODELS = ['anthropic/claude-y', 'openrouter/openai/gpt-x', 'scripted'];
const WITH_ANCHORS = ['ai-anchor', 'ai-anchor', 'ai-anchor', ...MODELS];

/** Six matches of one turn. */
const briefly = (name, roster) => experimentDocument({ name, roster, suite: { turns: 1 } });

describe.concurrent('a reader can', () => {
  test('start from a clone, and render the match again', async ({ expect }) => {
    const { env } = await reader('start');
    const { stdout } = await shell(example('README.md', 'npm start', { 'npm test': '' }), { env });
    expect(standingsIn(stdout)).toEqual(Array(6).fill('scripted'));

    const [ID] = await readdir(join(env.MEERKAT_DATA, 'matches'));
    const video = join(env.MEERKAT_DATA, 'matches', ID, 'media', 'world.mp4');
    await rm(video);
    await shell(example('docs/recap.md', 'meerkat render', { ID, DATA: env.MEERKAT_DATA }));
    expect(existsSync(video)).toBe(true);
  });

  test.for([
    ['README.md', {}],
    ['docs/models.md', { '…': KEY }],
  ])('seat models, from %s', async ([page, fill], { expect }) => {
    const { env } = await reader(page);
    const shortened = { ...fill, 'meerkat play': 'meerkat play --turns 2 --no-render' };
    expect(standingsIn((await shell(example(page, 'meerkat play', shortened), { env })).stdout)).toEqual(WITH_ANCHORS);
  });

  test('check a profile', async ({ expect }) => {
    const { stdout } = await shell(example('docs/models.md', 'meerkat check anthropic'), await reader('check'));
    expect(stdout).toMatch(/^anthropic\/claude-y can play/);
  });

  test('take a fingerprint', async ({ expect }) => {
    expect((await shell(example('docs/models.md', 'meerkat fingerprint'))).stdout).toMatch(/^[0-9a-f]{64}\n$/);
  });

  test('draw a seed', async ({ expect }) => {
    const { stdout } = await shell(example('docs/experiments.md', 'meerkat seeds', { '--count 20': '--count 1' }));
    expect(parse(stdout)).toEqual({ seeds: [expect.any(Number)] });
  });

  test('plan, run, rate, export and verify an experiment', async ({ expect }) => {
    const place = await reader('experiment');
    await writeDocuments(join(place.cwd, 'examples'), [briefly('baselines', ['idle']), playerDocument('idle')]);
    const { stdout } = await shell(example('docs/experiments.md', 'meerkat plan'), place);
    expect(stdout).toMatch(/6 matches.*^suite,revision,.*wrote 6 matches.*6 of 6/ms);
  });

  test("join another's experiment with a player of their own", async ({ expect, onTestFinished }) => {
    const place = await reader('organiser');
    await writeDocuments(place.cwd, [briefly('spring', ['luna'])], 'spring.yaml');
    await writeDocuments(place.cwd, [playerDocument('luna')], 'luna.yaml');
    const onLoopback = { '--host 0.0.0.0 --port 8080': '--host 127.0.0.1 --port 0 --no-render' };
    const [run, mint, , settings, play] = example('docs/experiments.md', 'meerkat player', onLoopback).split('\n');
    const inBackground = (before, command) => {
      const running = shell(`${before}\nexec ${command}`, place);
      onTestFinished(() => running.child.kill() && running.catch(() => {}));
      return running;
    };

    const organiser = inBackground('', run);
    let said = '';
    organiser.child.stderr.on('data', (text) => (said += text));
    await expect.poll(() => said).toContain('MEERKAT_URL=');
    const [, url] = /MEERKAT_URL=(\S+)/.exec(said);
    const token = (await shell(mint, place)).stdout.trim();
    inBackground(settings.replace('http://organiser:8080', url).replace('gsvc1.…', token), play);
    expect((await organiser).stdout).toMatch(/6 matches on 1 seed.*luna/s);
  });
});
