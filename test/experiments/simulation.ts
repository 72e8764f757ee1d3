/** Uniform numbers from a seed (mulberry32). */
export function uniform(seed) {
  let state = seed;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), 1 | state);
    mixed = (mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed)) ^ mixed;
    return (((mixed ^ (mixed >>> 14)) >>> 0) + 0.5) / 2 ** 32;
  };
}

export const normalFrom = (random) => () => Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random());

/** Abramowitz and Stegun's 7.1.26, good to 1.5e-7. */
function normalCdf(z) {
  const x = Math.abs(z) / Math.SQRT2;
  const t = 1 / (1 + 0.3275911 * x);
  const tail =
    t *
    (0.254829592 + t * (-0.284496736 + t * (1.421413741 + t * (-1.453152027 + t * 1.061405429)))) *
    Math.exp(-x * x);
  return z < 0 ? tail / 2 : 1 - tail / 2;
}

/**
 * Plays the planner's own seatings between teams of known strength; anchors are entry `strengths.length`, at 0.
 *
 * Sorting by strength plus Gumbel noise is exactly Plackett-Luce. Here the noise is drawn through a normal
 * copula, of which `affinity` is the share that a team keeps for a whole seed and `land` the share that a start
 * position keeps. So each match alone follows the model with the known strengths, while those of a seed are related.
 */
export function simulate(random, strengths, seatings, { affinity = 0, land = 0 } = {}) {
  const normal = normalFrom(random);
  return seatings.flatMap((matches, seed) => {
    const affinities = Array.from({ length: strengths.length + 6 }, normal);
    const lands = Array.from({ length: 6 }, normal);
    return matches.map((seats) => {
      let anchors = 0;
      const played = seats.map((team, seat) => {
        const z =
          Math.sqrt(affinity) * affinities[team ?? strengths.length + anchors++] +
          Math.sqrt(land) * lands[seat] +
          Math.sqrt(1 - affinity - land) * normal();
        return {
          entry: team ?? strengths.length,
          seat,
          form: (strengths[team] ?? 0) - Math.log(-Math.log(normalCdf(z))),
        };
      });
      played.sort((a, b) => b.form - a.form);
      return { seed: seed + 1, played, ranking: played.map(({ entry }) => [entry]) };
    });
  });
}
