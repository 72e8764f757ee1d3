import type { Observation, OwnCity, OwnUnit } from '../observation.ts';
import type { Style } from './style.ts';
import { restingIn } from './units.ts';
import { listed, quote, section, signed, words } from './words.ts';

/** Past this many cities, the brief form drops their yields. */
const CITIES_WITH_YIELDS = 12;

function garrison(units: OwnUnit[]): string | false {
  const byType = [...Map.groupBy(units, (unit) => unit.type)];
  return (
    units.length > 0 && `has ${byType.map(([type, alike]) => type + alike.map((unit) => unit.id).join(',')).join(' ')}`
  );
}

function cityLine(city: OwnCity, { units, cities, you }: Observation, { full, locate }: Style): string {
  const { yields, growth } = city;
  const withYields = full || cities.length <= CITIES_WITH_YIELDS;
  return words(
    `${city.id} ${quote(city.name)}@${locate(city)} size${city.size}`,
    city.mood !== 'content' && city.mood,
    (withYields || yields.food < 0) && `food${signed(yields.food)}`,
    withYields && `shields${yields.shields} trade${yields.trade}`,
    withYields && yields.food > 0 && growth.turns !== null && `grows${growth.turns}`,
    `${city.producing} ${city.turns === null ? 'stalled' : `in${city.turns}`}`,
    city.buyCost !== undefined && (full || (withYields && city.buyCost <= you.gold)) && `buy${city.buyCost}`,
    full && listed('then', city.queue),
    full ? listed('buildings', city.buildings) : garrison(restingIn(city, units)),
  );
}

export function citySection(observation: Observation, style: Style): string {
  const { cities } = observation;
  const costs = new Map(cities.flatMap((city) => city.canBuild.map(({ item, cost }) => [item, cost])));
  return section('Cities (id first; "in3" is done in 3 turns)', [
    ...cities.map((city) => cityLine(city, observation, style)),
    listed(
      'Can build (shields)',
      [...costs].map(([item, cost]) => (item === 'Coinage' ? item : `${item}${cost}`)),
      ' ',
    ),
  ]);
}
