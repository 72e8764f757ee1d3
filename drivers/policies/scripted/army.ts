import type { ActionInput } from '../../../seat/actions.ts';
import type { OwnCity, OwnUnit } from '../../../seat/observation.ts';
import { ATTACKERS, contentUnaided, MARTIAL_LAW } from '../classic.ts';
import type { Tile } from '../land.ts';
import { type Situation, send } from '../situation.ts';
import { best } from './best.ts';

/** An enemy within so many steps threatens a city. */
export const ALARM = 4;
const GOOD_ODDS = 65;
/** Steps that a soldier goes to reach the enemy, and to guard a city in need. */
const MARCH = 14;
const RELIEF = 4;
/** The attackers it takes to storm a city, whose defenders are hidden: one to win and one to walk in. */
const STORMING_PARTY = 2;
/** Until then no rival has soldiers to spare, and a guard would only delay the next Settlers. */
const QUIET_TURNS = 40;

/** The soldiers that a city should hold, against enemies and against unrest at its next size. */
export function guardsWanted(situation: Situation, city: OwnCity): number {
  const { seen } = situation;
  const police = city.size + 1 - contentUnaided(seen.cities.length);
  const watch = seen.turn > QUIET_TURNS || situation.nearEnemyCity(city, ALARM) ? 1 : 0;
  return Math.min(MARTIAL_LAW, Math.max(police, watch, situation.enemiesNear(city, ALARM)));
}

/**
 * Attacks each target that promises well. In a live turn one unit does, since a second might find it already dead. In
 * a sealed turn all do: there is no second look, and an attack that is not needed costs nothing.
 */
export function strike(situation: Situation): ActionInput[] {
  const { land, seen } = situation;
  const struck = new Set<Tile>();
  const attackers = situation.unitsOf(ATTACKERS);
  return situation.soldiers.flatMap((unit): ActionInput[] => {
    const blow = best(unit.attacks ?? [], (target) => {
      if (struck.has(land.at(target))) return 0;
      if (target.winPct !== null) return target.winPct - GOOD_ODDS;
      if (seen.foreignCities.some((city) => city.walls && land.at(city) === land.at(target))) return 0;
      const party = attackers.filter((other) => land.steps(other, target) === 1).length;
      return attackers.includes(unit) && unit.hp === unit.maxHp && party >= STORMING_PARTY ? 1 : 0;
    });
    if (!blow) return [];
    if (seen.turnMode === 'live') struck.add(land.at(blow));
    return [{ type: 'attack', unit: unit.id, x: blow.x, y: blow.y }];
  });
}

/** Guards hold their cities, spare defenders fill the gaps, and attackers march on the nearest enemy city. */
export function deploy(situation: Situation): ActionInput[] {
  const { land, seen } = situation;
  const guards = new Set<OwnUnit>();
  const gaps = new Set<Tile>();
  for (const city of seen.cities) {
    const wanted = guardsWanted(situation, city);
    const present = situation.garrison(city).sort((a, b) => Number(isAttacker(a)) - Number(isAttacker(b)));
    for (const unit of present.slice(0, wanted)) guards.add(unit);
    if (present.length < wanted) gaps.add(land.at(city));
  }
  const targets = seen.foreignCities.filter((city) => situation.atWar(city.seat) && !city.walls);
  const siegeLines = new Set(targets.flatMap((city) => land.neighbours(city)));
  const marching = situation.unitsOf(ATTACKERS).length >= STORMING_PARTY;

  return situation.soldiers.flatMap((unit) => {
    if (guards.has(unit)) return hold(unit);
    if (unit.goal && gaps.delete(land.at(unit.goal))) return [];
    const front = marching && isAttacker(unit) ? situation.nearest(unit, siegeLines, MARCH) : undefined;
    const post = front ?? situation.nearest(unit, gaps, RELIEF) ?? situation.nearest(unit, situation.towns, MARCH);
    if (!post || post === land.at(unit)) return hold(unit);
    gaps.delete(post);
    return send(unit, post);
  });
}

const isAttacker = (unit: OwnUnit): boolean => ATTACKERS.includes(unit.type);

function hold(unit: OwnUnit): ActionInput[] {
  return unit.can.includes('fortify') ? [{ type: 'fortify', unit: unit.id }] : [];
}
