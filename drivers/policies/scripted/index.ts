import type { ActionInput } from '../../../seat/actions.ts';
import { END_TURN, type Policy } from '../policy.ts';
import { Situation } from '../situation.ts';
import { deploy, strike } from './army.ts';
import { build, placeCitizens } from './cities.ts';
import { negotiate } from './diplomacy.ts';
import { govern } from './empire.ts';
import { explore } from './scouts.ts';
import { settle } from './settlers.ts';
import { improveLand } from './workers.ts';

/** In a live turn the policy observes again after each of these, since they change which enemies are left. */
const URGENT = [negotiate, strike];
const URGENT_ROUNDS = 8;
const ROUTINE = [settle, improveLand, explore, deploy, placeCitizens, build, govern];

/** Nothing changes before the close, so the whole turn is one move. */
function planSealedTurn(situation: Situation): ActionInput[] {
  const attacks = strike(situation);
  const attackers = new Set(attacks.flatMap((action) => ('unit' in action ? action.unit : [])));
  const routine = ROUTINE.flatMap((decide) => decide(situation));
  const others = routine.filter((action) => !('unit' in action && attackers.has(action.unit)));
  return [...negotiate(situation), ...attacks, ...others, END_TURN];
}

/**
 * The baseline. Score is mostly citizens and technologies, and small cities grow fastest, so it fills its land with
 * them under a monarchy. It takes any truce, and marches on the neighbours who offer none.
 */
export const scripted: Policy = (observation, round) => {
  const situation = new Situation(observation);
  if (observation.turnMode === 'sealed') return planSealedTurn(situation);
  for (const decide of round < URGENT_ROUNDS ? URGENT : []) {
    const actions = decide(situation);
    if (actions.length > 0) return actions;
  }
  return [...ROUTINE.flatMap((decide) => decide(situation)), END_TURN];
};
