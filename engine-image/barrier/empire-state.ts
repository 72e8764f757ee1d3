import type { EmpireState } from '../../match/turn-record.ts';
import { SEATS } from '../../seat/seats.ts';
import { Genus } from '../freeciv/constants.ts';
import type { FullUnit, World } from '../freeciv/world.ts';
import { isBusy } from './seat/orders/unit-order.ts';

const POINTS = { technology: 2, wonder: 5 };

function holdingsOf(world: World, seat: number): { citizens: number; techs: number; wonders: number } {
  const { techs, buildings } = world.rules;
  const { wonders } = world.player(seat);
  return {
    citizens: world.citiesOf(seat).reduce((sum, { size }) => sum + size, 0),
    // Everyone knows technology 0, which stands for none.
    techs: techs.filter(({ id }) => id > 0 && world.knows(id, seat)).length,
    wonders: buildings.filter(({ id, genus }) => genus === Genus.greatWonder && (wonders[id] ?? 0) > 0).length,
  };
}

/** Follows, from the observer, how each empire stands and is run. */
export class EmpireStates {
  private readonly world: World;
  private scored: ReturnType<typeof holdingsOf>[];
  private idleUnits: number[] = [];

  constructor(world: World) {
    this.world = world;
    const holdings = () => SEATS.map((seat) => holdingsOf(world, seat));
    this.scored = holdings();
    // The engine scores as the year changes. Its AI then trades and conquers before the turn opens.
    world.watchers.push(({ name }) => {
      if (name === 'NEW_YEAR') this.scored = holdings();
    });
  }

  /** Call as a turn closes, before the engine ends it. */
  countIdleUnits(): void {
    const isIdle = (unit: FullUnit): boolean => unit.movesLeft > 0 && !isBusy(unit);
    this.idleUnits = SEATS.map((seat) => this.world.unitsOf(seat).filter(isIdle).length);
  }

  of(seat: number): EmpireState {
    const { world } = this;
    const { score, government, tax, luxury, science } = world.player(seat);
    const now = holdingsOf(world, seat);
    const scored = this.scored[seat] ?? now;
    // The engine sends a score and not its parts, so the points for units are what is left of it.
    let left = score;
    const take = (points: number): number => {
      const taken = Math.min(left, points);
      left -= taken;
      return taken;
    };
    return {
      scoreParts: {
        citizens: take(scored.citizens),
        technologies: take(POINTS.technology * scored.techs),
        wonders: take(POINTS.wonder * scored.wonders),
        units: left,
      },
      citizens: now.citizens,
      techs: now.techs,
      government: world.rules.governments[government]?.name ?? '',
      rates: { tax, luxury, science },
      idleUnits: this.idleUnits[seat] ?? 0,
    };
  }
}
