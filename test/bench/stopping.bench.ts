// The stopping rule against a fixed design of 20 seeds read by rank, in simulations fitted to sixty real matches.
// MEERKAT_BENCH_GRADED names a file that keeps those matches, so that they are played once.
import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { deal } from '../../experiments/planning/deal.ts';
import { confidenceOf, Estimates } from '../../experiments/ratings/estimates.ts';
import { meanOf, varianceOfMean } from '../../experiments/ratings/samples.ts';
import { verdictOn } from '../../experiments/ratings/stopping.ts';
import { fitStrengths } from '../../experiments/ratings/strengths.ts';
import { numbered } from '../experiments/fixtures.ts';
import { playGraded } from '../experiments/graded.ts';
import { normalFrom, uniform } from '../experiments/simulation.ts';

const SIX = [0, 1, 2, 3, 4, 5];
const SEEDS = 20;
const TRIALS = 4000;

async function realMatches(file = process.env.MEERKAT_BENCH_GRADED) {
  if (file && existsSync(file)) return JSON.parse(await readFile(file, 'utf8'));
  const matches = await playGraded(120);
  if (file) await writeFile(file, JSON.stringify(matches));
  return matches;
}

const bySeed = (matches) => [...Map.groupBy(matches, ({ seed }) => seed).values()];
const meansOn = (seed, value) =>
  SIX.map((player) => meanOf(seed.map((match) => value(match, match.players.indexOf(player)))));
const scoreOf = ({ scores }, seat) => scores[seat];
const rankOf = ({ scores }, seat) => -meanOf(scores.map((other) => Math.sign(other - scores[seat])));

/** The squared gap between neighbours, over the variance of a pair's difference on one seed. */
function information(seeds, value) {
  const means = seeds.map((seed) => meansOn(seed, value));
  const pairs = SIX.flatMap((a) => SIX.slice(a + 1).map((b) => means.map((seed) => seed[a] - seed[b])));
  return (meanOf(pairs[4]) / 5) ** 2 / meanOf(pairs.map(varianceOfMean)) / seeds.length;
}

/** A score is its start's land on that seed, plus its player's skill, plus noise. The lands are the real ones. */
function fit(seeds) {
  const skills = SIX.map((player) => meanOf(seeds.map((seed) => meansOn(seed, scoreOf)[player])));
  const lands = seeds.map((seed) => SIX.map((seat) => meanOf(seed.map(({ scores }) => scores[seat]))));
  // Chosen so that two players' difference varies from seed to seed as much as it really did.
  const noise = Math.sqrt((3 * ((skills[0] - skills[5]) / 5) ** 2) / information(seeds, scoreOf));
  return { step: (skills[0] - skills[5]) / 5, lands, noise };
}

function simulate({ lands, noise }, step, random) {
  const normal = normalFrom(random);
  const seatings = deal(6, SEEDS);
  const pairs = numbered(TRIALS).flatMap(() => {
    const seeds = seatings.map((ofSeed, seed) => {
      const land = lands[Math.floor(random() * lands.length)];
      const scoresOf = (players) => players.map((player, seat) => land[seat] - step * player + noise * normal());
      return ofSeed.map((players) => ({ seed, players, scores: scoresOf(players) }));
    });
    const contests = seeds.flat().map(({ seed, players, scores }) => ({
      seed,
      ranking: SIX.toSorted((a, b) => scores[b] - scores[a]).map((seat) => [players[seat]]),
    }));
    const ratings = new Estimates(fitStrengths(6, contests), SIX);
    const means = seeds.map((seed) => meansOn(seed, scoreOf));
    const neighbours = SIX.slice(1).map((worse) => {
      const differences = means.map((seed) => seed[worse - 1] - seed[worse]);
      const { order, seeds: used = SEEDS } = verdictOn(differences) ?? {};
      return {
        sure: confidenceOf(ratings.gap(worse - 1, worse)),
        order,
        used,
        lead: meanOf(differences.slice(0, used)),
      };
    });
    const usedByAll = Math.max(...neighbours.map(({ used }) => used));
    return neighbours.map((pair) => ({ ...pair, usedByAll }));
  });
  return (value) => 100 * meanOf(pairs.map((pair) => Number(value(pair))));
}

export default async () => {
  const seeds = bySeed(await realMatches());
  const model = fit(seeds);
  const [graded, equal] = [model.step, 0].map((step) => simulate(model, step, uniform(16)));
  const fixed = graded(({ sure }) => sure > 0.975);
  const figure = (name, value, target = undefined) => ({ name, value, unit: '%', target });
  return [
    {
      name: "real matches: the margin's information over the mean rank's",
      value: information(seeds, scoreOf) / information(seeds, rankOf),
      unit: 'x',
    },
    {
      name: '  a gap between neighbours, over its spread between seeds',
      value: Math.sqrt(information(seeds, scoreOf)),
      unit: 'x',
    },
    figure('neighbours shown in the right order, at 95%: by rank on 20 seeds', fixed),
    figure(
      '  by the stopping rule',
      graded(({ order }) => order === 'ahead'),
      { atLeast: Number(fixed.toFixed(1)) },
    ),
    figure(
      '  its share of the matches',
      graded(({ used }) => used / SEEDS),
      { atMost: 40 },
    ),
    figure(
      '  the share until all five pairs of neighbours are settled',
      graded(({ usedByAll }) => usedByAll / SEEDS),
    ),
    figure(
      'neighbours listed in the right order, sure or not: by rank on 20 seeds',
      graded(({ sure }) => sure > 0.5),
    ),
    figure(
      '  where the rule stops',
      graded(({ lead }) => lead > 0),
    ),
    figure(
      'equals that the rule calls different',
      equal(({ order }) => order === 'ahead' || order === 'behind'),
      { atMost: 5 },
    ),
    figure(
      '  its share of the matches',
      equal(({ used }) => used / SEEDS),
    ),
  ];
};
