// The billed input of one seat over a whole arena, through the real model driver. A policy gives the model's answers,
// in Anthropic's format, and the other five seats are scripted. Tune the policies on other seeds than these.
// MEERKAT_BENCH_SEEDS sets the number of worlds, and MEERKAT_BENCH_TURN_MODE the turn mode.
import { playWithModel } from '../../drivers/model/index.ts';
import { POLICIES } from '../../drivers/policies/index.ts';
import { SEATS } from '../../seat/seats.ts';
import { modelProfile } from '../models/profiles.ts';
import { ARENA, rowOf, startMatch } from '../support/barrier.ts';
import { clientOf, playScripted, total } from '../support/policies.ts';
import { saying, startProviders } from '../support/providers/index.ts';
import { billedInput, prefixCache } from '../support/providers/prefix-cache.ts';

/**
 * By seed, the billed input of commit ffe54a3: `play` as below, with that commit's barrier, driver, stand-in and
 * scripted policy, and this prefix cache. It had only live turns.
 */
const RELEASED = {
  15001: 1_060_973,
  15002: 983_507,
  15003: 1_184_831,
  15004: 917_487,
  15005: 836_462,
  15006: 946_329,
  15007: 987_158,
  15008: 932_753,
  15009: 972_424,
  15010: 1_126_119,
};
const SEEDS = Object.keys(RELEASED)
  .map(Number)
  .slice(0, Number(process.env.MEERKAT_BENCH_SEEDS ?? 10));
const TURN_MODE = process.env.MEERKAT_BENCH_TURN_MODE ?? 'sealed';

export async function play(seed, policy, onRequest = undefined) {
  const seat = seed % SEATS.length;
  await using match = await startMatch({ scenario: ARENA, seed, turnMode: TURN_MODE });
  const client = clientOf(match, seat);
  const usageOf = prefixCache();
  const calls = [];
  async function reply(request) {
    const seen = await client.observe();
    const actions = POLICIES[policy](seen, request.step);
    const usage = usageOf(request.body);
    calls.push({ turn: seen.turn, billed: billedInput(usage) });
    onRequest?.(request, seen, usage, actions);
    const lookups = actions.at(-1).type === 'end_turn' ? [] : [{ type: 'observe' }];
    return { ...saying(request, { actions, lookups }), usage };
  }
  const providers = await startProviders({ reply, record: false });
  const rivals = SEATS.filter((other) => other !== seat);
  await Promise.all([
    playWithModel(client, modelProfile({}, { provider: 'anthropic' }), providers.env),
    playScripted(match, rivals),
  ]).finally(providers.close);
  const { score, delegatedUnitTurns, illegal } = rowOf(await match.untilDone(), seat);
  const turns = new Set(calls.map(({ turn }) => turn)).size;
  const result = {
    seed,
    policy,
    turns,
    billed: Math.round(total(calls, 'billed')),
    score,
    illegal,
    delegatedUnitTurns,
  };
  console.error(JSON.stringify(result));
  return result;
}

export default async function measure() {
  const [scripted, planner] = [[], []];
  for (const seed of SEEDS) {
    scripted.push(await play(seed, 'scripted'));
    planner.push(await play(seed, 'planner'));
  }
  const released = SEEDS.reduce((sum, seed) => sum + RELEASED[seed], 0);
  const share = (name, part, whole, target) => ({ name, value: (100 * part) / whole, unit: '%', target });
  return [
    { name: 'ffe54a3: billed input of a seat', value: released / SEEDS.length, unit: 'tokens' },
    share('scripted: billed input, of that', total(scripted, 'billed'), released, { atMost: 40 }),
    share('planner: billed input, of that', total(planner, 'billed'), released, { atMost: 20 }),
    share("planner: score, of scripted's", total(planner, 'score'), total(scripted, 'score'), { atLeast: 85 }),
    { name: 'planner: turns asked, mean', value: total(planner, 'turns') / SEEDS.length, unit: '' },
    {
      name: 'planner: turns asked, most',
      value: Math.max(...planner.map(({ turns }) => turns)),
      unit: '',
      target: { atMost: 40 },
    },
    {
      name: 'planner: delegated unit-turns',
      value: total(planner, 'delegatedUnitTurns'),
      unit: '',
      target: { atMost: 0 },
    },
  ];
}
