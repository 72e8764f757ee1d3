// An experiment, against the same matches played one after another.
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { POLICY_NAMES } from '../../core/policies.ts';
import { ANCHOR } from '../../core/seats.ts';
import { experimentDocument, playerDocument, writeDocuments } from '../experiments/fixtures.ts';
import { scratchDirectory } from '../support/server.ts';
import { timedCommand } from './measure.ts';

const PARALLELISM = 4;
const SUITES = [
  { scenario: 'arena-short', turns: 30, seeds: [11, 12, 13] },
  { scenario: 'arena', turns: 60, seeds: [11, 12] },
];

async function compare(suite) {
  const folder = await scratchDirectory();
  const storedIn = (name) => ['--json', '--no-render', '--data', join(folder, name)];
  const players = POLICY_NAMES.map((policy) => playerDocument(policy, { policy }));
  const fileWith = (parallelism) =>
    writeDocuments(folder, [experimentDocument({ suite, roster: POLICY_NAMES, parallelism }), ...players]);
  const run = async (parallelism) =>
    (await timedCommand(['run', await fileWith(parallelism), ...storedIn(`run-${parallelism}`)])).seconds;

  const { pairings, matches } = (await timedCommand(['plan', await fileWith(1), '--json'])).output;
  let played = 0;
  for (const { seed, seats } of matches) {
    const challengers = seats.map((index) => pairings[index]?.defuser ?? ANCHOR).join();
    const order = ['--scenario', suite.scenario, '--turns', `${suite.turns}`, '--seed', `${seed}`];
    played += (await timedCommand(['play', ...order, '--challengers', challengers, ...storedIn('play')])).seconds;
  }
  const [singly, together] = [await run(1), await run(PARALLELISM)];
  await rm(folder, { recursive: true });

  const pace = (name, seconds) => ({ name, value: (60 * matches.length) / seconds, unit: 'matches/min' });
  return [
    pace(`${matches.length} of ${suite.scenario}, ${suite.turns} turns: meerkat play, one after another`, played),
    pace('  meerkat run, parallelism 1', singly),
    pace(`  meerkat run, parallelism ${PARALLELISM}`, together),
    { name: '    against one play after another', value: played / together, unit: 'x', target: { atLeast: 1.5 } },
    { name: '    against parallelism 1', value: singly / together, unit: 'x' },
  ];
}

export default async () => {
  const figures = [];
  for (const suite of SUITES) figures.push(...(await compare(suite)));
  return figures;
};
