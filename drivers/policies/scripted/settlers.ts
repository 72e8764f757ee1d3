import type { ActionInput } from '../../../seat/actions.ts';
import type { OwnUnit } from '../../../seat/observation.ts';
import { FULL_CITY } from '../classic.ts';
import type { Tile } from '../land.ts';
import { type Situation, send, type Walker } from '../situation.ts';
import { best } from './best.ts';
import { Sites } from './sites.ts';

const RANGE = 10;
/** The share of a site's value that is left after each step towards it. */
const HASTE = 0.93;

/** Each Settlers unit takes the best site near it that no other has taken, and joins a city if none is left. */
export function settle(situation: Situation): ActionInput[] {
  const sites = new Sites(situation);
  return settlersInOrder(situation).flatMap((unit): ActionInput[] => {
    const site = chooseSite(situation, sites, unit);
    if (!site) return retire(situation, unit);
    sites.claim(site);
    if (site !== situation.land.at(unit)) return send(unit, site);
    return unit.can.includes('found_city') ? [{ type: 'found_city', unit: unit.id }] : [];
  });
}

/** Those who have arrived choose first, or a newcomer would take the site from under them. */
export const settlersInOrder = (situation: Situation): OwnUnit[] =>
  situation.unitsOf(['Settlers']).sort((a, b) => wayLeft(situation, a) - wayLeft(situation, b));

function wayLeft({ land, towns }: Situation, unit: OwnUnit): number {
  if (unit.goal) return land.steps(unit, unit.goal);
  return towns.has(land.at(unit)) ? RANGE : 0;
}

export function chooseSite(situation: Situation, sites: Sites, unit: Walker): Tile | undefined {
  const goal = unit.goal && situation.land.at(unit.goal);
  if (goal && sites.value(goal) > 0 && situation.enemiesNear(goal, 2) === 0) return goal;
  const reach = situation.reach(unit, Math.min(RANGE, Math.max(0, situation.turnsLeft - 1)));
  return best(reach, ([site, steps]) => {
    const danger = steps > 0 && situation.enemiesNear(site, 2) > 0;
    return danger ? 0 : sites.value(site) * HASTE ** steps;
  })?.[0];
}

export function retire(situation: Situation, unit: OwnUnit): ActionInput[] {
  if (unit.can.includes('join_city')) return [{ type: 'join_city', unit: unit.id }];
  const small = situation.land.tilesOf(situation.seen.cities.filter((city) => city.size < FULL_CITY));
  const nearest = situation.nearest(unit, small, RANGE);
  return nearest ? send(unit, nearest) : [];
}
