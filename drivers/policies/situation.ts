import type { ActionInput } from '../../seat/actions.ts';
import type { Point } from '../../seat/directions.ts';
import type { Observation, OwnCity, OwnUnit } from '../../seat/observation.ts';
import type { Relation } from '../../seat/relations.ts';
import { CIVILIANS } from './classic.ts';
import { Land, type Tile, type Walk } from './land.ts';

/** A unit, or one that is only planned. */
export type Walker = Pick<OwnUnit, 'x' | 'y' | 'type' | 'goal'>;

/** An observation, arranged for the questions that a policy asks of it. */
export class Situation {
  readonly seen: Observation;
  readonly land: Land;
  readonly turnsLeft: number;
  readonly soldiers: OwnUnit[];
  /** Soldiers in sight, of those at war with us. */
  readonly enemies: Observation['foreignUnits'];
  /** The tiles of our cities. */
  readonly towns: Set<Tile>;
  private readonly foreign: Set<Tile>;
  private readonly controlled: Set<Tile>;

  constructor(seen: Observation) {
    const land = new Land(seen.map);
    this.seen = seen;
    this.land = land;
    this.turnsLeft = seen.turns - seen.turn;
    this.soldiers = seen.units.filter((unit) => !CIVILIANS.includes(unit.type));
    this.enemies = seen.foreignUnits.filter((unit) => this.atWar(unit.seat) && !CIVILIANS.includes(unit.type));
    const foreign = [...seen.foreignUnits, ...seen.foreignCities];
    this.foreign = land.tilesOf(foreign);
    this.controlled = new Set(foreign.flatMap((other) => land.neighbours(other)));
    this.towns = land.tilesOf(seen.cities);
  }

  relation(seat: number | undefined): Relation | undefined {
    return this.seen.rivals.find((rival) => rival.seat === seat)?.relation;
  }

  atWar(seat: number): boolean {
    return this.relation(seat) === 'war';
  }

  knows(tech: string): boolean {
    return this.seen.you.research.known.includes(tech);
  }

  isForeignSoil({ owner }: Tile): boolean {
    return owner !== undefined && owner !== this.seen.seat;
  }

  unitsOf(types: string[]): OwnUnit[] {
    return this.seen.units.filter((unit) => types.includes(unit.type));
  }

  garrison(city: OwnCity): OwnUnit[] {
    return this.soldiers.filter((unit) => unit.x === city.x && unit.y === city.y);
  }

  enemiesNear(place: Point, steps: number): number {
    return this.enemies.filter((enemy) => this.land.steps(enemy, place) <= steps).length;
  }

  nearEnemyCity(place: Point, steps: number): boolean {
    return this.seen.foreignCities.some((city) => this.atWar(city.seat) && this.land.steps(city, place) <= steps);
  }

  /** Where a unit can walk in so many steps, past foreigners, their zones of control and closed borders. */
  reach(unit: Walker, steps: number): Walk {
    const soldier = !CIVILIANS.includes(unit.type);
    const pinned = (tile: Tile): boolean => this.controlled.has(tile) && !this.towns.has(tile);
    const closed = (tile: Tile): boolean => soldier && this.relation(tile.owner) === 'peace';
    return this.land.walk(unit, steps, (from, to) => {
      return !this.foreign.has(to) && !(pinned(from) && pinned(to)) && !closed(to);
    });
  }

  nearest(unit: OwnUnit, among: Set<Tile>, steps: number): Tile | undefined {
    return among.size > 0 ? this.reach(unit, steps).find(([tile]) => among.has(tile))?.[0] : undefined;
  }
}

/** The order that sends a unit to a place, unless it is there or already on its way. */
export function send(unit: OwnUnit, { x, y }: Point): ActionInput[] {
  const isAt = (place: Point | undefined): boolean => place?.x === x && place.y === y;
  return isAt(unit) || isAt(unit.goal) || !unit.can.includes('goto') ? [] : [{ type: 'goto', unit: unit.id, x, y }];
}
