import { readdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { stringify } from 'yaml';
import { experimentDocument, playerDocument } from '../experiments/fixtures.ts';
import { inBackground } from '../support/background.ts';
import { expectUsable, startBrowser } from '../support/browser.ts';
import { standIn, startProviders } from '../support/providers/index.ts';
import { meerkat, scratchDirectory } from '../support/server.ts';

const SEED = 918_273_645;

test("a study's page follows it by itself, and gives no seed away", async () => {
  const data = await scratchDirectory();
  // Answers are held back after the first match, so that the study stands still to be looked at.
  const released = Promise.withResolvers();
  let turnsPlayed = 0;
  const providers = await startProviders({
    async reply(request) {
      if (!request.isCheck && request.messages.length === 1 && ++turnsPlayed > 2) await released.promise;
      return standIn(request);
    },
  });
  const model = (name, input) =>
    playerDocument(name, {
      identity: { displayName: `Model ${name}` },
      model: { provider: 'vllm', name, prices: { input, output: 15 } },
    });
  const study = experimentDocument({ suite: { seeds: [SEED], turns: 1 }, parallelism: 1, spendingCapUsd: 50 });
  const file = join(data, 'study.yaml');
  await writeFile(file, [model('a', 1), model('b', 40), study].map((document) => stringify(document)).join('---\n'));
  const run = inBackground(['run', file, '--data', data, '--no-render'], providers.env);
  const browser = await startBrowser();
  onTestFinished(async () => {
    await Promise.all([run.stop(), providers.close(), browser.close()]);
    await rm(data, { recursive: true });
  });

  await expect.poll(() => run.stderr).toMatch(/Watch it at .*\n.*meerkat serve --data/);
  const page = await browser.open(/Watch it at (\S+)/.exec(run.stderr)[1]);
  await expect
    .poll(() => page.textContent('main'))
    .toMatch(/1 of 6 finished · 1 in play.*capped at \$50.*In play.*waiting for [ab].*Ratings so far.*Model a/s);
  expect(await page.locator('.costs .point').count()).toBe(2);
  const { suiteDigest } = JSON.parse((await meerkat(['plan', file, '--json', '--data', data])).stdout);
  expect(await page.content()).not.toMatch(new RegExp(`${SEED}|${suiteDigest.slice(0, 12)}`));
  await expectUsable(page, 'experiment');

  const out = join(data, 'site');
  expect((await meerkat(['site', '--data', data, '--out', out])).stdout).toMatch(/wrote 0 matches.*\n2 more/);
  for (const id of await readdir(join(out, 'match')))
    expect(await readdir(join(out, 'match', id))).toEqual(['index.html']);

  released.resolve();
  await expect.poll(() => page.textContent('#progress')).toMatch(/[2-6] of 6 finished/);
});
