import { isDeepStrictEqual } from 'node:util';
import { Genus } from '../../freeciv/constants.ts';
import { knownGovernments } from '../../freeciv/rules/empire.ts';
import { isEnemySoldier, THREAT_STEPS } from '../../freeciv/rules/movement.ts';
import { currentItem, isUnit } from '../../freeciv/rules/production.ts';
import { wonderOwner } from '../../freeciv/rules/requirements.ts';
import type { Building } from '../../freeciv/ruleset.ts';
import type { FullCity, Unit, World } from '../../freeciv/world.ts';

export function threatsIn(world: World): Unit[] {
  const cities = world.citiesOf();
  return [...world.units.values()].filter(
    (unit) =>
      isEnemySoldier(world, unit) && cities.some(({ tile }) => world.tiles.distance(tile, unit.tile) <= THREAT_STEPS),
  );
}

const ordersOf = ({ productionKind, productionValue, worklist }: FullCity) => [
  productionKind,
  productionValue,
  worklist,
];

/** Notes what has happened to a seat since its turn opened. It reads that seat's mirror and nothing else. */
export class Lookout {
  /** Units that were built. */
  readonly built = new Set<number>();
  readonly lostUnits: Unit[] = [];
  /** How things stood as the turn opened. */
  before = {
    threats: new Set<number>(),
    wars: [] as number[],
    cities: [] as FullCity[],
    wonders: [] as Building[],
    governments: [] as string[],
  };
  /** New cities that have not been told what to build. */
  private readonly gained = new Set<number>();
  private readonly world: World;

  constructor(world: World) {
    this.world = world;
    world.watchers.push(({ name, body }, solicited) => {
      if (name === 'UNIT_INFO' && !solicited && body.owner === world.me && !world.units.has(body.id))
        this.built.add(body.id);
      const removed = name === 'UNIT_REMOVE' && !solicited && world.ownUnit(body.id);
      if (removed) this.lostUnits.push(removed);
      if (name === 'CITY_INFO' && body.owner === world.me) this.noteCity(body, solicited);
    });
  }

  /** The cities that build something which the seat did not choose. */
  get unqueued(): number[] {
    const { world } = this;
    const hasRunOut = ({ id, turnLastBuilt, worklist }: FullCity): boolean =>
      turnLastBuilt === world.turn - 1 && worklist.length === 0 && world.unchosenProduction.has(id);
    return world.citiesOf().flatMap((city) => (this.gained.has(city.id) || hasRunOut(city) ? city.id : []));
  }

  /** The turn is about to open to the seat, so all that was noted has been dealt with. */
  reset(): void {
    const { world } = this;
    const cities = world.citiesOf();
    this.built.clear();
    this.gained.clear();
    this.lostUnits.length = 0;
    this.before = {
      threats: new Set(threatsIn(world).map(({ id }) => id)),
      wars: world.livingSeats().filter((seat) => world.relation(seat) === 'war'),
      cities,
      governments: knownGovernments(world),
      wonders: cities
        .map((city) => currentItem(world, city))
        .filter((item): item is Building => !isUnit(item) && item.genus === Genus.greatWonder)
        .filter((wonder) => wonderOwner(world, wonder) === undefined),
    };
  }

  private noteCity(city: FullCity, solicited: boolean): void {
    const was = this.world.ownCity(city.id);
    if (!was) this.gained.add(city.id);
    else if (solicited && !isDeepStrictEqual(ordersOf(was), ordersOf(city))) this.gained.delete(city.id);
  }
}
