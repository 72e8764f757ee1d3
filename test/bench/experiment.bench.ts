// An experiment, against the same matches played one after another.

import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { POLICY_NAMES } from '../../match/profile/policies.ts';
import { ANCHOR } from '../../seat/seats.ts';
import { experimentDocument, playerDocument, writeDocuments } from '../experiments/fixtures.ts';
import { standIn, startProviders } from '../support/providers/index.ts';
import { scratchDirectory } from '../support/server.ts';
import { timedCommand } from './measure.ts';

const PARALLELISM = 4;
const THINKING_MS = 250;
const POLICIES = POLICY_NAMES.map((policy) => playerDocument(policy, { policy }));
/** Named as `meerkat play` takes it. */
const MODEL = playerDocument('openai/sol', { model: { provider: 'openai', name: 'sol' } });
const CASES = [
  ['policies', POLICIES, { scenario: 'arena-short', turns: 30, seeds: [11, 12, 13] }],
  ['policies', POLICIES, { scenario: 'arena', turns: 60, seeds: [11, 12] }],
  [`a model that takes ${THINKING_MS} ms`, [MODEL], { scenario: 'arena-short', turns: 10, seeds: [11, 12] }],
];

async function compare([who, players, suite], env) {
  const folder = await scratchDirectory();
  const storedIn = (name) => ['--json', '--no-render', '--data', join(folder, name)];
  const roster = players.map(({ metadata }) => metadata.name);
  const fileWith = (parallelism) =>
    writeDocuments(folder, [experimentDocument({ suite, roster, parallelism }), ...players]);
  const run = async (parallelism) =>
    (await timedCommand(['run', await fileWith(parallelism), ...storedIn(`run-${parallelism}`)], { env })).seconds;

  const { pairings, matches } = (await timedCommand(['plan', await fileWith(1), '--json'])).output;
  let played = 0;
  for (const { seed, seats } of matches) {
    const challengers = seats.map((index) => pairings[index]?.defuser ?? ANCHOR).join();
    const order = ['--scenario', suite.scenario, '--turns', `${suite.turns}`, '--seed', `${seed}`];
    played += (await timedCommand(['play', ...order, '--challengers', challengers, ...storedIn('play')], { env }))
      .seconds;
  }
  const [singly, together] = [await run(1), await run(PARALLELISM)];
  await rm(folder, { recursive: true });

  // Built-in policies never wait, so one match of them already fills the cores.
  const target = players.some(({ spec }) => spec.model) ? { atLeast: 1.5 } : undefined;
  const pace = (name, seconds) => ({ name, value: (60 * matches.length) / seconds, unit: 'matches/min' });
  return [
    pace(
      `${matches.length} of ${suite.scenario}, ${suite.turns} turns, ${who}: meerkat play, one after another`,
      played,
    ),
    pace('  meerkat run, parallelism 1', singly),
    pace(`  meerkat run, parallelism ${PARALLELISM}`, together),
    { name: '    against one play after another', value: played / together, unit: 'x', target },
    { name: '    against parallelism 1', value: singly / together, unit: 'x' },
  ];
}

export default async () => {
  const figures = [];
  const providers = await startProviders({ record: false, reply: (request) => sleep(THINKING_MS, standIn(request)) });
  for (const each of CASES) figures.push(...(await compare(each, providers.env)));
  await providers.close();
  return figures;
};
