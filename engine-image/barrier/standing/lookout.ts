import { isDeepStrictEqual } from 'node:util';
import { Genus } from '../../freeciv/constants.ts';
import { isMilitary } from '../../freeciv/rules/movement.ts';
import { currentItem, isUnit, itemOf, successorOf } from '../../freeciv/rules/production.ts';
import type { Building } from '../../freeciv/ruleset.ts';
import type { FullCity, Unit, World } from '../../freeciv/world.ts';

/** An enemy soldier within so many steps threatens a city. */
const THREAT_STEPS = 3;

export function threatsIn(world: World): Unit[] {
  const cities = world.citiesOf();
  return [...world.units.values()].filter(
    (unit) =>
      unit.owner !== world.me &&
      world.relation(unit.owner) === 'war' &&
      isMilitary(world, world.rules.typeOf(unit)) &&
      cities.some(({ tile }) => world.tiles.distance(tile, unit.tile) <= THREAT_STEPS),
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
  before = { threats: new Set<number>(), wars: [] as number[], cities: [] as FullCity[], wonders: [] as Building[] };
  /** Each city that is new or has finished an item, with the queue that it had then. */
  private readonly finished = new Map<number, FullCity['worklist']>();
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
    return [...this.finished]
      .filter(([id, queue]) => {
        const city = world.ownCity(id);
        const queued = queue.map((production) => itemOf(world.rules, production));
        const upgraded = queued.map((item) => isUnit(item) && successorOf(world, item));
        return city && ![...queued, ...upgraded].includes(currentItem(world, city));
      })
      .map(([id]) => id);
  }

  /** The turn is about to open to the seat, so all that was noted has been dealt with. */
  reset(): void {
    const { world } = this;
    const cities = world.citiesOf();
    this.built.clear();
    this.finished.clear();
    this.lostUnits.length = 0;
    this.before = {
      threats: new Set(threatsIn(world).map(({ id }) => id)),
      wars: world.livingSeats().filter((seat) => world.relation(seat) === 'war'),
      cities,
      wonders: cities
        .map((city) => currentItem(world, city))
        .filter((item): item is Building => !isUnit(item) && item.genus === Genus.greatWonder),
    };
  }

  private noteCity(city: FullCity, solicited: boolean): void {
    const was = this.world.ownCity(city.id);
    if (!was) this.finished.set(city.id, []);
    else if (solicited && !isDeepStrictEqual(ordersOf(was), ordersOf(city))) this.finished.delete(city.id);
    else if (!solicited && was.turnLastBuilt !== city.turnLastBuilt) this.finished.set(city.id, was.worklist);
  }
}
