// Twelve arena matches of three scripted seats and three hard anchors. Each world is played twice with the sides
// swapped, so that both get every start, and all of it in both turn modes. Tune the policy on other seeds than these.
// MEERKAT_BENCH_SEEDS sets the number of worlds.
import { ANCHOR, SEATS } from '../../seat/seats.ts';
import { ARENA, seatsNamed, startMatch } from '../support/barrier.ts';
import { illegalPct, playOut, total } from '../support/policies.ts';

const SEEDS = Array.from({ length: Number(process.env.MEERKAT_BENCH_SEEDS ?? 6) }, (_, index) => 9001 + index);

async function play(seed, side, turnMode) {
  const seats = seatsNamed(...SEATS.map((seat) => (seat % 2 === side ? 'scripted' : ANCHOR)));
  await using match = await startMatch({ scenario: ARENA, seed, seats, turnMode });
  const { phase, error, rank } = await playOut(match);
  if (phase !== 'Finished') throw new Error(`the match on seed ${seed} failed: ${error}`);
  console.error(
    `${turnMode}, seed ${seed}: ${rank.map(({ challenger, score }) => `${challenger} ${score}`).join(', ')}`,
  );
  return rank;
}

async function measure(turnMode) {
  const rows = [];
  for (const seed of SEEDS) for (const side of [0, 1]) rows.push(...(await play(seed, side, turnMode)));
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
  ].map((figure) => ({ ...figure, name: `${turnMode}: ${figure.name}` }));
}

export default async () => {
  const [live, sealed] = [await measure('live'), await measure('sealed')];
  const kept = (100 * sealed[0].value) / live[0].value;
  return [
    ...live,
    ...sealed,
    { name: "scripted's sealed score, of its live one", value: kept, unit: '%', target: { atLeast: 90 } },
  ];
};
