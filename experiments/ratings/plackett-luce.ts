// The Plackett-Luce model with ties, as Firth, Kosmidis and Turner define it ("Davidson-Luce"). A ranking is
// a series of choices: of those who remain, a set comes next with a weight that is the geometric mean of its
// members' worths, times a prevalence for ties of its size. All parameters are logarithms.
// biome-ignore-all lint/style/noNonNullAssertion: these loops are the hot path, and their indexes are in range
import { cholesky, dot, type Matrix, solve, zeros } from './matrix.ts';

/** Groups of entries, best first; those in one group tied. An entry may hold several places. */
export type Ranking = readonly (readonly number[])[];

export interface Fit {
  /** The entries' strengths, then a parameter for each size of tie that occurred. */
  parameters: Float64Array;
  /** The Cholesky factor of the information matrix at those parameters. */
  information: Matrix;
  /** The gradient of some rankings' log-likelihood there. */
  score(rankings: readonly Ranking[]): Float64Array;
}

/**
 * Every entry is given this much of a win and of a loss against an imaginary average rival. That keeps an
 * unbeaten entry finite, and weighs next to nothing after a few matches.
 */
export const PSEUDO_WINS = 0.5;

const MOST_PLACES = 6;
/** By set of places, as a bit mask: its members. */
const MEMBERS = Array.from({ length: 2 ** MOST_PLACES }, (_, mask) =>
  Array.from({ length: MOST_PLACES }, (_, place) => place).filter((place) => mask & (1 << place)),
);

interface Sums {
  logLikelihood: number;
  gradient: Float64Array;
  information?: Matrix;
}

class Model {
  readonly size: number;
  private readonly tieSizes: number[];
  private readonly tieParameters: number[];
  /** The sets that may be chosen: single places, and ties of the sizes that occurred. */
  private readonly choices: { mask: number; members: number[]; tie: number }[];
  private readonly weights = new Float64Array(MEMBERS.length);
  private readonly expected = new Float64Array(2 * MOST_PLACES);

  constructor(entries: number, rankings: readonly Ranking[]) {
    const sizes = new Set(rankings.flatMap((ranking) => ranking.map((group) => group.length)));
    this.tieSizes = [...sizes].filter((size) => size > 1).sort();
    this.tieParameters = this.tieSizes.map((_, index) => entries + index);
    this.size = entries + this.tieSizes.length;
    this.choices = MEMBERS.map((members, mask) => ({
      mask,
      members,
      tie: this.tieSizes.indexOf(members.length),
    })).filter(({ members, tie }) => members.length === 1 || tie >= 0);
  }

  sums(rankings: readonly Ranking[], parameters: Float64Array, information?: Matrix): Sums {
    const sums = { logLikelihood: 0, gradient: new Float64Array(this.size), information };
    for (const ranking of rankings) this.add(ranking, parameters, sums);
    return sums;
  }

  /** Walks up from last place, so the sets that remain at each choice are the masks below a power of two. */
  private add(ranking: Ranking, parameters: Float64Array, sums: Sums): void {
    const { weights, expected, choices } = this;
    const { gradient, information } = sums;
    const places = ranking.flat().reverse();
    const involved = [...places, ...this.tieParameters];
    const available = choices.filter(({ mask }) => mask < 1 << places.length);
    for (const { mask, members, tie } of available) {
      let strength = 0;
      for (const place of members) strength += parameters[places[place]!]!;
      weights[mask] = Math.exp(strength / members.length + (tie < 0 ? 0 : parameters[this.tieParameters[tie]!]!));
    }

    let remaining = 0;
    for (const group of ranking.toReversed()) {
      const chosen = ((1 << group.length) - 1) << remaining;
      remaining += group.length;
      if (remaining === 1) continue;
      let total = 0;
      for (const { mask } of available) if (mask < 1 << remaining) total += weights[mask]!;
      sums.logLikelihood += Math.log(weights[chosen]! / total);

      // Choosing a set gives each member an equal share of one point, and a point to its size of tie.
      // The gradient is the points observed less those expected; the information is their covariance.
      expected.fill(0);
      for (const { mask, members, tie } of available) {
        if (mask >= 1 << remaining) break;
        const chance = weights[mask]! / total;
        const share = 1 / members.length;
        const surprise = Number(mask === chosen) - chance;
        const tieParameter = tie < 0 ? -1 : this.tieParameters[tie]!;
        for (const place of members) {
          const entry = places[place]!;
          expected[place]! += chance * share;
          gradient[entry]! += surprise * share;
          if (!information) continue;
          for (const other of members) information[entry]![places[other]!]! += chance * share * share;
          if (tie < 0) continue;
          information[entry]![tieParameter]! += chance * share;
          information[tieParameter]![entry]! += chance * share;
        }
        if (tie < 0) continue;
        expected[places.length + tie]! += chance;
        gradient[tieParameter]! += surprise;
        if (information) information[tieParameter]![tieParameter]! += chance;
      }
      if (!information) continue;
      for (let a = 0; a < involved.length; a++) {
        const row = information[involved[a]!]!;
        for (let b = 0; b < involved.length; b++) row[involved[b]!]! -= expected[a]! * expected[b]!;
      }
    }
  }
}

function addPseudoWins(sums: Sums, parameters: Float64Array, pseudoWins: number): Sums {
  parameters.forEach((value, index) => {
    const chance = 1 / (1 + Math.exp(-value));
    sums.logLikelihood += pseudoWins * (-Math.abs(value) - 2 * Math.log1p(Math.exp(-Math.abs(value))));
    sums.gradient[index]! += pseudoWins * (1 - 2 * chance);
    // Far from the imaginary rival, rounding would leave no curvature at all.
    if (sums.information) sums.information[index]![index]! += Math.max(2 * pseudoWins * chance * (1 - chance), 1e-7);
  });
  return sums;
}

const LONGEST_STEP = 4;
const MOST_STEPS = 200;

/** Newton's method. The objective is concave, so it has one maximum, whatever the order of the rankings. */
export function fitPlackettLuce(entries: number, rankings: readonly Ranking[], pseudoWins = PSEUDO_WINS): Fit {
  const model = new Model(entries, rankings);
  const sumsAt = (parameters: Float64Array): Sums & { parameters: Float64Array; information: Matrix } => {
    const information = zeros(model.size);
    return {
      ...addPseudoWins(model.sums(rankings, parameters, information), parameters, pseudoWins),
      parameters,
      information,
    };
  };

  let best = sumsAt(new Float64Array(model.size));
  for (let steps = 0; steps < MOST_STEPS; steps++) {
    const { parameters, gradient, logLikelihood } = best;
    const information = cholesky(best.information);
    const direction = solve(information, gradient);
    if (dot(direction, gradient) < 1e-12) {
      return { parameters, information, score: (some) => model.sums(some, parameters).gradient };
    }
    const tolerance = 1e-12 * Math.abs(logLikelihood);
    let length = Math.min(1, LONGEST_STEP / Math.max(...direction.map(Math.abs)));
    do {
      best = sumsAt(parameters.map((value, index) => value + length * direction[index]!));
      length /= 2;
    } while (best.logLikelihood < logLikelihood - tolerance);
  }
  throw new Error(`the ratings did not settle in ${MOST_STEPS} steps`);
}
