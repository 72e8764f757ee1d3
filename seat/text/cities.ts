import type { Observation, OwnCity } from '../observation.ts';
import { isLarge, type Style } from './style.ts';
import { restingIn } from './units.ts';
import { listed, type Optional, quote, section, signed, words } from './words.ts';

export const BLOCKED = { too_small: 'awaits-growth', cannot_build: 'CANNOT-BE-BUILT' };

function garrison(city: OwnCity, { units }: Observation): Optional {
  const byType = [...Map.groupBy(restingIn(city, units), (unit) => unit.type)];
  return byType.length > 0 && byType.map(([type, alike]) => type + alike.map((unit) => unit.id).join(',')).join(' ');
}

export const moodOf = ({ mood, isHappy }: OwnCity): Optional => (mood === 'content' ? isHappy && 'happy' : mood);

function progress({ producing, turns, blocked }: OwnCity): Optional {
  if (blocked) return BLOCKED[blocked];
  return producing !== 'Coinage' && (turns === null ? 'stalled' : `in${turns}`);
}

function cityLine(city: OwnCity, observation: Observation, { full, locate }: Style): string {
  const { yields, growth } = city;
  const guards = garrison(city, observation);
  return words(
    `${city.id} ${quote(city.name)}@${locate(city)} size${city.size}`,
    moodOf(city),
    `food${signed(yields.food)} shields${yields.shields} trade${yields.trade}`,
    growth.turns !== null && `grows${growth.turns}`,
    city.producing,
    progress(city),
    city.buyCost !== undefined && (full || city.buyCost <= observation.you.gold) && `buy${city.buyCost}`,
    city.queue.length > 0 && `then ${city.queue.join(', ')}`,
    full ? city.buildings.length > 0 && `(${city.buildings.join(', ')})` : guards && `has ${guards}`,
    city.calmedBySoldiers && 'policed',
  );
}

function linesByProduction(observation: Observation, { locate }: Style): string[] {
  const entry = (city: OwnCity): string =>
    words(
      `${city.id}@${locate(city)} size${city.size}`,
      moodOf(city),
      progress(city),
      observation.units.some(({ x, y }) => x === city.x && y === city.y) ? garrison(city, observation) : 'empty',
      city.calmedBySoldiers && 'policed',
    );
  return [...Map.groupBy(observation.cities, (city) => city.producing)].map(([item, cities]) =>
    listed(item, cities.map(entry), '; '),
  );
}

export function citySection(observation: Observation, style: Style): string {
  const { cities } = observation;
  const costs = new Map(cities.flatMap((city) => city.canBuild.map(({ item, cost }) => [item, cost])));
  const options = listed(
    'Can build (shields)',
    [...costs].map(([item, cost]) => (item === 'Coinage' ? item : `${item}${cost}`)),
    ' ',
  );
  return isLarge(observation) && !style.full
    ? section('Cities by what they build (id@place; "in3" is done in 3 turns; more with city or detail=full)', [
        ...linesByProduction(observation, style),
        options,
      ])
    : section('Cities (id first; "in3" is done in 3 turns)', [
        ...cities.map((city) => cityLine(city, observation, style)),
        options,
      ]);
}
