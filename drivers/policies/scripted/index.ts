import { END_TURN, type Policy } from '../policy.ts';
import { deploy, strike } from './army.ts';
import { build, placeCitizens } from './cities.ts';
import { negotiate } from './diplomacy.ts';
import { govern } from './empire.ts';
import { explore } from './scouts.ts';
import { settle } from './settlers.ts';
import { Situation } from './situation.ts';
import { improveLand } from './workers.ts';

const FIGHTING_ROUNDS = 6;

/**
 * The baseline. Score is mostly citizens and technologies, and small cities grow fastest, so it fills its land with
 * them under a monarchy. It takes any truce, and marches on the neighbours who offer none.
 */
export const scripted: Policy = (observation, round) => {
  const situation = new Situation(observation);
  // Fights come first and alone, since every other order depends on who is left standing.
  const blows = round < FIGHTING_ROUNDS ? strike(situation) : [];
  if (blows.length > 0) return blows;
  return [settle, improveLand, explore, deploy, placeCitizens, build, govern, negotiate]
    .flatMap((advise) => advise(situation))
    .concat(END_TURN);
};
