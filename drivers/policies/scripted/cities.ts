import type { ActionInput } from '../../../seat/actions.ts';
import type { OwnCity } from '../../../seat/observation.ts';
import type { Situation } from '../situation.ts';
import { Production } from './production.ts';

/** Gold that is kept back when buying Settlers, and when buying anything else. */
const SMALL_RESERVE = 20;
const RESERVE = 100;

/** Each city changes what it builds, or else buys it if that is worth the gold. */
export function build(situation: Situation): ActionInput[] {
  const production = new Production(situation);
  let { gold } = situation.seen.you;
  return situation.seen.cities.flatMap((city): ActionInput[] => {
    const item = production.choose(city);
    if (item && item !== city.producing) return [{ type: 'set_production', city: city.id, item }];
    if (city.buyCost === undefined || gold - city.buyCost < reserveWhenBuying(situation, city)) return [];
    gold -= city.buyCost;
    return [{ type: 'buy', city: city.id }];
  });
}

function reserveWhenBuying(situation: Situation, city: OwnCity): number {
  if (city.turns === 1) return Infinity;
  if (situation.garrison(city).length === 0 && situation.enemiesNear(city, 2) > 0) return 0;
  // An item not yet begun costs double.
  if (city.shields === 0) return Infinity;
  if (city.producing === 'Settlers') return city.size > 1 ? SMALL_RESERVE : Infinity;
  return RESERVE;
}

/** Working a city's own tile places its citizens anew, which ends unrest and hunger and retires spare entertainers. */
export function placeCitizens({ seen }: Situation): ActionInput[] {
  return seen.cities
    .filter(({ mood, yields, citizens }) => mood === 'disorder' || yields.food < 0 || citizens.entertainer > 0)
    .map(({ id, x, y }) => ({ type: 'work_tile', city: id, x, y }));
}
