import { SEATS } from '../../seat/seats.ts';
import { Activity } from '../freeciv/constants.ts';
import type { FullUnit, World } from '../freeciv/world.ts';

/** Counts, from the observer, the units that each seat had during a turn and those the engine ran. */
export class DelegationCounter {
  private readonly world: World;
  private readonly seen = new Map<number, { owner: number; delegated: boolean }>();

  constructor(world: World) {
    this.world = world;
    this.beginTurn();
    world.watchers.push(({ name, body }) => {
      // Explorers move before the turn opens, so the count starts when the year changes.
      if (name === 'NEW_YEAR') this.beginTurn();
      else if (name === 'UNIT_INFO') this.count(body);
    });
  }

  of(seat: number): { units: number; delegated: number } {
    const units = [...this.seen.values()].filter(({ owner }) => owner === seat);
    return { units: units.length, delegated: units.filter(({ delegated }) => delegated).length };
  }

  private beginTurn(): void {
    this.seen.clear();
    for (const seat of SEATS) for (const unit of this.world.unitsOf(seat)) this.count(unit);
  }

  private count({ id, owner, automated, activity }: FullUnit): void {
    this.seen.set(id, {
      owner,
      delegated: automated || activity === Activity.explore || this.seen.get(id)?.delegated === true,
    });
  }
}
