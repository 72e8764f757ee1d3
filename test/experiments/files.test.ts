import { readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { readExperiment } from '../../experiments/read.ts';
import { packagePath } from '../../lib/package.ts';
import { example } from '../docs/examples.ts';
import { meerkat, scratchDirectory } from '../support/server.ts';

const shipped = await readFile(packagePath('examples/experiment.yaml'), 'utf8');
const documented = example('docs/experiments.md', 'kind: Experiment');

let file;
beforeAll(async () => {
  file = join(await scratchDirectory(), 'experiment.yaml');
});
afterAll(() => rm(join(file, '..'), { recursive: true }));

async function read(text, name = undefined) {
  await writeFile(file, text);
  return readExperiment([file], name);
}

test("the manual's example plans, as text and as JSON", async () => {
  await writeFile(file, documented);
  const { suiteDigest, pairings, matches } = JSON.parse((await meerkat(['plan', file, '--json'])).stdout);
  expect(pairings).toContainEqual({ defuser: 'luna', expert: 'sol' });
  expect(matches).toHaveLength(30);
  expect(matches[0]).toMatchObject({ seed: 11, seats: expect.arrayContaining([0, 1, 2, 3, null]) });
  const { stdout } = await meerkat(['plan', file]);
  expect(stdout).toContain(suiteDigest);
  expect(stdout).toContain('4 pairings, 5 seeds, 30 matches: 0 reused, 30 new.');
});

test.each([
  ['a BOM and CRLF', (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`],
  ['blank lines and empty documents', (text) => `---\n\n${text}\n\n---\n`],
  ['capitals in a choice', (text) => text.replace('smoke', 'Smoke').replace('kind: Experiment', 'kind: experiment')],
  ['a Secret for kubectl', (text) => `${text}---\nkind: Secret\nstringData: {KEY: k}\n`],
])('a file with %s reads as a clean one', async (_, save) => {
  expect(save(shipped)).not.toBe(shipped);
  expect(await read(save(shipped))).toEqual(await read(shipped));
});

test.each([
  [
    documented.replace('includeManual', 'include_manual'),
    ':12: spec.suite.defuser.include_manual: unknown key; write includeManual',
  ],
  [documented.replace('roster', 'rooster'), 'spec.rooster: unknown key; write roster'],
  [shipped.replace('playerName: idle', 'player_name: idle'), 'player_name: unknown key; write playerName'],
  [shipped.replace('[scripted,', '[Scripted,'), "names Scripted, but that Player's playerName is scripted"],
  [shipped.replace('playerName: idle', 'playerName: random'), 'another Player has the playerName random'],
  [documented.replace('roster', 'shippedSuite: solo\n  roster'), 'give either suite or shippedSuite'],
  [shipped.slice(shipped.indexOf('---')), 'no document of kind Experiment'],
  [`${shipped}---\n${documented}`, 'choose an experiment with --experiment: baselines, spring'],
])('a mistake is named (%#)', async (text, message) => {
  await expect(read(text)).rejects.toThrow(message);
});

test('a name chooses among several experiments', async () => {
  expect((await read(`${shipped}---\n${documented}`, 'spring')).spec.roster).toEqual(['sol', 'luna']);
});
