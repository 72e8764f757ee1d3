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
  /** By size of tie, its parameter's value. A size that never occurred has none. */
  ties: ReadonlyMap<number, number>;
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
const PLACES = Array.from({ length: MOST_PLACES }, (_, place) => place);

interface Sums {
  logLikelihood: number;
  gradient: Float64Array;
  information?: Matrix | undefined;
}

/**
 * One ranking involves few parameters, so it is worked out in slots: one for each size of tie, then its places
 * from last to first. A set of places is a bit mask, and those who remain at a choice are its lowest bits.
 */
interface Slotted {
  /** By slot. */
  parameters: number[];
  /** From last to first. */
  groupSizes: number[];
}

/** Choosing a set gives its members equal shares of one point, and a point to its size of tie. */
interface Choice {
  slots: number[];
  points: number[];
}

class Model {
  readonly size: number;
  readonly tieSizes: number[];
  private readonly tieParameters: number[];
  /** By mask. Undefined for a tie of a size that never occurred. */
  private readonly choices: (Choice | undefined)[];
  /** Over the sets that may be chosen, the weighted sums of their points and of the points' products. */
  private readonly points: Float64Array;
  private readonly products: Float64Array;

  constructor(entries: number, rankings: readonly Ranking[]) {
    const sizes = new Set(rankings.flatMap((ranking) => ranking.map((group) => group.length)));
    const tieSizes = [...sizes].filter((size) => size > 1).sort();
    this.tieSizes = tieSizes;
    this.tieParameters = tieSizes.map((_, index) => entries + index);
    this.size = entries + tieSizes.length;
    this.choices = Array.from({ length: 2 ** MOST_PLACES }, (_, mask) => {
      const slots = PLACES.filter((place) => mask & (1 << place)).map((place) => tieSizes.length + place);
      const points = slots.map(() => 1 / slots.length);
      const tie = tieSizes.indexOf(slots.length);
      if (tie >= 0) return { slots: [tie, ...slots], points: [1, ...points] };
      return slots.length === 1 ? { slots, points } : undefined;
    });
    this.points = new Float64Array(tieSizes.length + MOST_PLACES);
    this.products = new Float64Array(this.points.length ** 2);
  }

  slot(rankings: readonly Ranking[]): Slotted[] {
    return rankings.map((ranking) => ({
      parameters: this.tieParameters.concat(...ranking.toReversed()),
      groupSizes: ranking.map((group) => group.length).reverse(),
    }));
  }

  sums(rankings: readonly Slotted[], values: Float64Array, information?: Matrix): Sums {
    const sums = { logLikelihood: 0, gradient: new Float64Array(this.size), information };
    for (const ranking of rankings) this.add(ranking, values, sums);
    return sums;
  }

  /** The gradient is the points observed less those expected, and the information is their covariance. */
  private add({ parameters, groupSizes }: Slotted, values: Float64Array, sums: Sums): void {
    const { gradient, information } = sums;
    const points = this.points.fill(0);
    const products = this.products.fill(0);
    const width = points.length;
    let [remaining, mask, total] = [0, 1, 0];

    for (const size of groupSizes) {
      const chosen = ((1 << size) - 1) << remaining;
      remaining += size;
      // Each step up the ranking only adds sets, so the sums carry over.
      for (; mask < 1 << remaining; mask++) {
        const choice = this.choices[mask];
        if (!choice) continue;
        const { slots, points: own } = choice;
        let logWeight = 0;
        for (let a = 0; a < slots.length; a++) logWeight += own[a]! * values[parameters[slots[a]!]!]!;
        const weight = Math.exp(logWeight);
        total += weight;
        if (mask === chosen) sums.logLikelihood += logWeight;
        for (let a = 0; a < slots.length; a++) {
          if (mask === chosen) gradient[parameters[slots[a]!]!]! += own[a]!;
          points[slots[a]!]! += weight * own[a]!;
          for (let b = 0; b < slots.length; b++) products[slots[a]! * width + slots[b]!]! += weight * own[a]! * own[b]!;
        }
      }

      sums.logLikelihood -= Math.log(total);
      const used = this.tieParameters.length + remaining;
      const perTotal = 1 / total;
      for (let a = 0; a < used; a++) {
        const expected = points[a]! * perTotal;
        gradient[parameters[a]!]! -= expected;
        const row = information?.[parameters[a]!];
        for (let b = 0; row && b < used; b++) {
          row[parameters[b]!]! += (products[a * width + b]! - expected * points[b]!) * perTotal;
        }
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
  const slotted = model.slot(rankings);
  const sumsAt = (parameters: Float64Array): Sums & { parameters: Float64Array; information: Matrix } => {
    const information = zeros(model.size);
    return {
      ...addPseudoWins(model.sums(slotted, parameters, information), parameters, pseudoWins),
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
      const ties = new Map(model.tieSizes.map((size, index) => [size, parameters[entries + index]!]));
      return { parameters, ties, information, score: (some) => model.sums(model.slot(some), parameters).gradient };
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
