import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { POLICY_NAMES } from '../../core/policies.ts';
import { ANCHOR } from '../../core/seats.ts';
import { experimentDocument, playerDocument, writeDocuments } from '../experiments/fixtures.ts';
import { timed } from '../experiments/timed.ts';
import { scratchDirectory } from '../support/server.ts';

const SEEDS = [11, 12, 13];

async function withExperiment(parallelism, measure) {
  const folder = await scratchDirectory();
  const file = await writeDocuments(folder, [
    experimentDocument({ suite: { seeds: SEEDS }, roster: POLICY_NAMES, parallelism }),
    ...POLICY_NAMES.map((policy) => playerDocument(policy, { policy })),
  ]);
  const rate = await measure(file, ['--json', '--no-render', '--data', join(folder, 'data')]);
  await rm(folder, { recursive: true });
  return rate;
}

async function asExperiment(file, flags) {
  const { seconds, output } = await timed(['run', file, ...flags]);
  return (60 * output.status.finished) / seconds;
}

/** The same planned matches, each with its own `meerkat play`. */
async function byHand(file, flags) {
  const { pairings, matches } = (await timed(['plan', file, '--json'])).output;
  let total = 0;
  for (const { seed, seats } of matches) {
    const challengers = seats.map((pairing) => pairings[pairing]?.defuser ?? ANCHOR).join();
    total += (await timed(['play', '--seed', `${seed}`, '--challengers', challengers, ...flags])).seconds;
  }
  return (60 * matches.length) / total;
}

export default async () => {
  const played = await withExperiment(1, byHand);
  const serial = await withExperiment(1, asExperiment);
  const parallel = await withExperiment(3, asExperiment);
  const target = { atLeast: 1.5 };
  return [
    { name: '18 matches, one "meerkat play" after another', value: played, unit: 'matches/min' },
    { name: 'as an experiment, one at a time', value: serial, unit: 'matches/min' },
    { name: 'as an experiment, three at once', value: parallel, unit: 'matches/min' },
    { name: '  against "meerkat play"', value: parallel / played, unit: 'x', target },
    { name: '  against one at a time', value: parallel / serial, unit: 'x', target },
  ];
};
