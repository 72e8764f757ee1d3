// Real matches among players of graded skill: `scripted`, sleeping through a share of its turns.
import { POLICIES } from '../../drivers/policies/index.ts';
import { deal } from '../../experiments/planning/deal.ts';
import { SHIPPED_SUITES } from '../../experiments/planning/shipped-suites.ts';
import { END_TURN, seatsNamed, startMatch } from '../support/barrier.ts';
import { clientOf } from '../support/policies.ts';
import { uniform } from './simulation.ts';

export const SLEEPS = [0, 0.1, 0.2, 0.3, 0.4, 0.5];
const SEEDS = [...SHIPPED_SUITES.smoke.seeds, 9001, 9002, 9003, 9004, 9005];

async function playSeat(client, sleeps, random) {
  for (let played = { turn: 0, round: 0 }; ;) {
    const seen = await client.observe({ wait: 30 });
    const { turn, turnOpen, done, alive } = seen;
    if (done || !alive) return;
    if (!turnOpen) continue;
    played = { turn, round: turn === played.turn ? played.round + 1 : 0 };
    const asleep = played.round === 0 && random() < sleeps;
    await client.move({ turn, actions: asleep ? [END_TURN] : POLICIES.scripted(seen, played.round) });
  }
}

/** Sixty matches, on ten seeds. Each has, by seat, the player's index in SLEEPS and its score. */
export async function playGraded(turns) {
  const results = [];
  for (const [index, seatings] of deal(SLEEPS.length, SEEDS.length).entries()) {
    for (const players of seatings) {
      const seed = SEEDS[index];
      await using match = await startMatch({ seed, turns, seats: seatsNamed(...players.map(String)) });
      const dice = (seat) => uniform(6 * results.length + seat);
      await Promise.all(players.map((player, seat) => playSeat(clientOf(match, seat), SLEEPS[player], dice(seat))));
      const rows = (await match.untilDone()).rank.toSorted((a, b) => a.seat - b.seat);
      results.push({ seed, players, scores: rows.map(({ alive, score }) => (alive ? score : 0)) });
    }
  }
  return results;
}
