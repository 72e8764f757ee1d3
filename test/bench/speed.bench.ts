// Does answering first pay? Six scripted seats answer once a turn, one after another, on the small map for 120 turns.
// Each world is played in both turn modes, with the seats answering from 0 to 5 and then from 5 to 0.
// MEERKAT_BENCH_SEEDS sets the number of worlds.
import { POLICIES } from '../../drivers/policies/index.ts';
import { unlessOvertaken } from '../../seat/client.ts';
import { SEATS } from '../../seat/seats.ts';
import { rowOf, startMatch } from '../support/barrier.ts';
import { clientOf, illegalPct, total } from '../support/policies.ts';

const SEEDS = Array.from({ length: Number(process.env.MEERKAT_BENCH_SEEDS ?? 60) }, (_, index) => 7001 + index);
const ORDERS = [SEATS, SEATS.toReversed()];

/** Every seat looks as the turn opens, as a model does, and the answers arrive in `order`. */
async function play(seed, turnMode, order) {
  await using match = await startMatch({ seed, turnMode, turns: 120 });
  const clients = order.map((seat) => clientOf(match, seat));
  for (;;) {
    const seen = await Promise.all(clients.map((client) => client.observe({ wait: 60 })));
    if (seen.some(({ done }) => done)) return match.directory.scoreboard();
    for (const [index, observation] of seen.entries()) {
      if (!observation.turnOpen) continue;
      // The policy's plan for a sealed turn is its plan for any turn that has one answer.
      const plan = POLICIES.scripted({ ...observation, turnMode: 'sealed' }, 0);
      const actions = turnMode === 'live' ? oneBlowEach(plan) : plan;
      await clients[index].move({ turn: observation.turn, actions }).catch(unlessOvertaken);
    }
  }
}

/** In a live turn, a second attack on a target that has fallen would be illegal. */
function oneBlowEach(actions) {
  const attacks = Map.groupBy(
    actions.filter(({ type }) => type === 'attack'),
    ({ x, y }) => `${x},${y}`,
  );
  return actions.filter((action) => action.type !== 'attack' || attacks.get(`${action.x},${action.y}`)[0] === action);
}

const winners = ({ rank }) => String(rank.filter((row) => row.rank === 1).map(({ seat }) => seat));

async function measure(turnMode) {
  const worlds = [];
  for (const seed of SEEDS) {
    const [forward, backward] = [await play(seed, turnMode, ORDERS[0]), await play(seed, turnMode, ORDERS[1])];
    // Seats 0 and 5 each answer first in one match and last in the other, so their starts cancel out.
    const first = [rowOf(forward, 0), rowOf(backward, 5)];
    const last = [rowOf(forward, 5), rowOf(backward, 0)];
    const gap = total(first, 'score') - total(last, 'score');
    worlds.push({ first, last, gap, all: forward.rank, flipped: winners(forward) !== winners(backward) });
    console.error(`${turnMode}, seed ${seed}: first ${total(first, 'score')}, last ${total(last, 'score')}`);
  }
  const [first, last, all] = ['first', 'last', 'all'].map((side) => worlds.flatMap((world) => world[side]));
  const meanGap = total(worlds, 'gap') / worlds.length;
  const variance = worlds.reduce((sum, { gap }) => sum + (gap - meanGap) ** 2, 0) / Math.max(1, worlds.length - 1);
  const asPct = (points) => (100 * points * worlds.length) / total(last, 'score');
  const none = turnMode === 'sealed' ? { target: { atLeast: 0, atMost: 0 } } : {};
  return [
    { name: 'first to answer scores more than last', value: asPct(meanGap), unit: '%', ...none },
    { name: 'its standard error', value: asPct(Math.sqrt(variance / worlds.length)), unit: '%' },
    { name: 'illegal actions of the first', value: illegalPct(first), unit: '%' },
    { name: 'illegal actions of the last', value: illegalPct(last), unit: '%' },
    { name: 'reversing changes the winner', value: total(worlds, 'flipped'), unit: `of ${SEEDS.length}`, ...none },
    { name: 'mean score', value: total(all, 'score') / all.length, unit: 'points' },
  ].map((figure) => ({ ...figure, name: `${turnMode}: ${figure.name}` }));
}

export default async () => [...(await measure('live')), ...(await measure('sealed'))];
