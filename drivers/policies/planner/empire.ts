import type { ActionInput } from '../../../seat/actions.ts';
import { RESEARCH } from '../scripted/empire.ts';
import { MOST_CITIES } from '../scripted/production.ts';
import type { Situation } from '../situation.ts';

const TECHS_QUEUED = 4;
/** Coinage can always be built, so no city is left with nothing. */
const WHEN_SETTLED = ['Granary', 'Temple', 'Coinage'];
const LAST_TURNS = 8;

export function offerPeace({ seen }: Situation): ActionInput[] {
  return seen.rivals
    .filter(({ relation, canNegotiate, offer }) => relation === 'war' && canNegotiate && !offer)
    .map(({ seat }) => ({ type: 'propose_treaty', seat, clauses: [{ type: 'peace' }] }));
}

/** Shields gathered for Settlers can go to any other unit without loss. */
export function defaultQueue({ seen, turnsLeft }: Situation): ActionInput[] {
  const queue = seen.cities.length < MOST_CITIES && turnsLeft > LAST_TURNS ? ['Settlers'] : WHEN_SETTLED;
  return String(queue) === String(seen.standingOrders?.defaultQueue) ? [] : [{ type: 'set_default_queue', queue }];
}

export function queueResearch({ seen }: Situation): ActionInput[] {
  const { tech: current, bulbs, known, options } = seen.you.research;
  if ((seen.standingOrders?.research.length ?? 0) >= TECHS_QUEUED) return [];
  const cheapest = options.toSorted((a, b) => a.cost - b.cost).map(({ tech }) => tech);
  // Changing the technology loses the bulbs gathered.
  const begun = cheapest.filter((tech) => tech === current && bulbs > 0);
  const wanted = new Set([...begun, ...RESEARCH.filter((tech) => !known.includes(tech)), ...cheapest]);
  const [tech, ...queue] = [...wanted].slice(0, 2 * TECHS_QUEUED);
  return tech ? [{ type: 'research', tech, queue }] : [];
}
