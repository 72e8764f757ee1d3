import { SEAT_ANSWERS } from '../../seat/answers.ts';
import { RULE_KINDS } from '../../seat/endpoints.ts';
import { meerkat } from '../support/server.ts';
import { dice } from './dice.ts';
import { actionDrawer } from './fuzz-actions.ts';

const ACTIONS_PER_MOVE = 12;
/** How a barrier answers an action that threw. */
const OWN_FAULT = /^meerkat failed/;

async function ruleNames(match) {
  const names = async (kind) => (await match.ok(0, `/rules?kind=${kind}`)).rules.map(({ name }) => name);
  return Object.fromEntries(await Promise.all(RULE_KINDS.map(async (kind) => [kind, await names(kind)])));
}

/**
 * Plays a match in `world` with random actions, then verifies it. Gives what went wrong, how many actions were sent,
 * and the kinds that the engine took.
 */
export async function fuzzMatch({ world, seed, turns, turnMode, movesPerTurn }) {
  const throws = dice(seed);
  await using match = await world(seed, { turns, turnMode }, throws);
  const rules = await ruleNames(match);
  const found = { faults: [], sent: 0, taken: new Set() };

  /** The answer, unless it is a refusal. The barrier's own failure, or an answer outside its schema, is a fault. */
  async function ask(seat, endpoint, query, body = undefined) {
    const path = `/${endpoint}?${new URLSearchParams(query)}`;
    const answer = await match.call(seat, path, body);
    const misshapen = answer.status === 200 && !query.format && SEAT_ANSWERS[endpoint].safeParse(answer.body).error;
    if (answer.status >= 500 || misshapen) {
      const { turn } = await match.untilStarted();
      found.faults.push({ seed, turn, seat, path, body, error: misshapen?.message ?? answer.body.error });
    }
    return answer.status === 200 ? answer.body : undefined;
  }

  async function lookAround(seat, { units, cities, map }) {
    const { below, chance, pick } = throws;
    const at = { x: below(map.width + 4) - 2, y: below(map.height + 4) - 2 };
    const format = chance(0.5) && { format: 'text' };
    await ask(seat, 'observe', { format: 'text', detail: pick(['brief', 'full']) });
    await ask(seat, 'path', { unit: pick(units)?.id ?? 0, ...at, ...format });
    await ask(seat, 'city', { id: pick(cities)?.id ?? 0, ...format });
    await ask(seat, 'map', { ...at, ...format });
  }

  async function playMove(seat, isLast) {
    const observation = await ask(seat, 'observe', {});
    if (observation) {
      for (const { action, error } of observation.outcomes ?? [])
        if (OWN_FAULT.test(error)) found.faults.push({ seed, turn: observation.turn - 1, seat, action, error });
      const actions = Array.from({ length: ACTIONS_PER_MOVE }, actionDrawer(observation, rules, throws));
      const answer = await ask(seat, 'move', {}, { actions });
      found.sent += actions.length;
      answer?.results.forEach(({ ok, error }, index) => {
        if (ok) found.taken.add(actions[index].action ?? actions[index].type);
        if (OWN_FAULT.test(error)) found.faults.push({ seed, turn: answer.turn, seat, action: actions[index], error });
      });
      if (isLast) await lookAround(seat, observation);
    }
    // The engine's AI must cope with whatever state the seat leaves it.
    const exit = throws.chance(0.85) ? 'end_turn' : throws.chance(0.9) ? 'magic' : 'forfeit';
    if (isLast) await ask(seat, 'move', {}, { actions: [{ type: exit }] });
  }

  let status = await match.status();
  while (!status.done) {
    const { turn, waiting } = status;
    for (let move = 1; move <= movesPerTurn; move++) {
      for (const { seat } of waiting) await playMove(seat, move === movesPerTurn);
    }
    // A crash may have undone a seat's end_turn, and then that turn is played again.
    const { recoveries } = status;
    status = await match.until((now) => now.done || now.turn > turn || now.recoveries > recoveries);
  }

  const { phase, recoveries, error } = status;
  if (phase !== 'Finished' || recoveries > 0) found.faults.push({ seed, phase, recoveries, error });
  const { code, stderr } = await meerkat(['verify', match.directory.root]);
  if (code !== 0) found.faults.push({ seed, error: stderr });
  return found;
}
