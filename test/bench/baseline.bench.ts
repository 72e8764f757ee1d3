// Twelve arena matches of three scripted seats and three hard anchors. Each world is played twice with the sides
// swapped, so that both get every start. Tune the policy on other seeds than these.
import { ANCHOR, SEATS } from '../../seat/seats.ts';
import { ARENA, seatsNamed, startMatch } from '../support/barrier.ts';
import { illegalPct, playOut, total } from '../support/policies.ts';

const SEEDS = [9001, 9002, 9003, 9004, 9005, 9006];

async function play(seed, side) {
  const seats = seatsNamed(...SEATS.map((seat) => (seat % 2 === side ? 'scripted' : ANCHOR)));
  await using match = await startMatch({ scenario: ARENA, seed, seats });
  const { phase, error, rank } = await playOut(match);
  if (phase !== 'Finished') throw new Error(`the match on seed ${seed} failed: ${error}`);
  console.error(`seed ${seed}: ${rank.map(({ challenger, score }) => `${challenger} ${score}`).join(', ')}`);
  return rank;
}

export default async () => {
  const rows = [];
  for (const seed of SEEDS) for (const side of [0, 1]) rows.push(...(await play(seed, side)));
  const { scripted, [ANCHOR]: anchors } = Object.groupBy(rows, ({ challenger }) => challenger);
  const meanScore = (side) => total(side, 'score') / side.length;
  return [
    { name: 'scripted: mean score', value: meanScore(scripted), unit: 'points' },
    { name: 'hard anchors: mean score', value: meanScore(anchors), unit: 'points' },
    {
      name: "scripted's share of the anchors' score",
      value: (100 * meanScore(scripted)) / meanScore(anchors),
      unit: '%',
      target: { atLeast: 80 },
    },
    { name: 'scripted: illegal actions', value: illegalPct(scripted), unit: '%', target: { atMost: 1 } },
    {
      name: 'scripted: delegated unit-turns',
      value: total(scripted, 'delegatedUnitTurns'),
      unit: '',
      target: { atMost: 0 },
    },
  ];
};
