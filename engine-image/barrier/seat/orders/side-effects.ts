import { counted } from '../../../../lib/counted.ts';
import type { Action } from '../../../../seat/actions.ts';
import { words } from '../../../../seat/text/words.ts';
import { Effect, Output } from '../../../freeciv/constants.ts';
import { isCalmedBySoldiers } from '../../../freeciv/rules/cities.ts';
import { Economy } from '../../../freeciv/rules/economy.ts';
import { effectTotal } from '../../../freeciv/rules/requirements.ts';
import type { FullCity, World } from '../../../freeciv/world.ts';
import { orNone } from '../action-context.ts';

/** The cities whose order or upkeep an order can change, other than by moving their citizens. */
function citiesTouchedBy(world: World, order: Action): (FullCity | undefined)[] {
  if (order.type === 'set_rates' || order.type === 'found_city') return world.citiesOf();
  const unit = 'unit' in order && world.ownUnit(order.unit);
  if (!unit) return [];
  const [home, here] = [world.ownCity(unit.home), world.ownCityAt(unit.tile)];
  if (['disband', 'set_home', 'join_city'].includes(order.type)) return [home, here];
  if (order.type !== 'move' && order.type !== 'goto') return [];
  const mindsWar = effectTotal(world, Effect.unhappyFactor) > 0;
  return [mindsWar ? home : undefined, here && isCalmedBySoldiers(here) ? here : undefined];
}

/**
 * Call it before an order changes the world, and its result afterwards. That tells of cities that the order has put
 * in disorder or beyond their means, which a seat would otherwise learn only from the loss.
 */
export function watchSideEffects(world: World, order: Action): () => string | undefined {
  // A city without moods is one whose citizens a stored order will move.
  const ids = citiesTouchedBy(world, order).flatMap((city) => (city?.unhappy.length ? city.id : []));
  if (ids.length === 0) return () => undefined;
  const troubled = () => {
    const economy = new Economy(world);
    const outlooks = economy.cities
      .filter(({ id }) => ids.includes(id))
      .map((city) => ({ id: city.id, ...economy.modelOf(city)() }));
    return {
      disorder: outlooks.filter(({ disorder }) => disorder).map(({ id }) => id),
      unpaid: outlooks.filter(({ surplus }) => (surplus[Output.shields] ?? 0) < 0).map(({ id }) => id),
    };
  };
  const before = troubled();
  return () => {
    const after = troubled();
    const report = (kind: keyof typeof after, trouble: string): string | false => {
      const cities = after[kind].filter((id) => !before[kind].includes(id));
      return (
        cities.length > 0 && `This leaves ${counted(cities.length, 'city', 'cities')} ${trouble}: ${orNone(cities)}.`
      );
    };
    return words(report('disorder', 'in disorder'), report('unpaid', 'short of shields for upkeep')) || undefined;
  };
}
