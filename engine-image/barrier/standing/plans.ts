import { isDeepStrictEqual } from 'node:util';
import type { Step } from '../../../seat/actions.ts';
import type { StandingOrders } from '../../../seat/standing-orders.ts';

/** How a journal entry changes a seat's standing orders. A unit with no steps has none left. */
export type PlanChanges = Partial<StandingOrders>;

export function withChanges(orders: StandingOrders, { units = [], ...others }: PlanChanges = {}): StandingOrders {
  const kept = orders.units.filter(({ unit }) => !units.some((changed) => changed.unit === unit));
  const planned = [...kept, ...units.filter(({ steps }) => steps.length > 0)].sort((a, b) => a.unit - b.unit);
  return { ...orders, ...others, units: planned };
}

/** One seat's standing orders while a journal entry is being made. Each change is written into that entry. */
export class Plans {
  orders: StandingOrders;
  private readonly entry: { plans?: PlanChanges };

  constructor(orders: StandingOrders, entry: { plans?: PlanChanges } = {}) {
    this.orders = orders;
    this.entry = entry;
  }

  stepsOf(id: number): Step[] {
    return this.orders.units.find(({ unit }) => unit === id)?.steps ?? [];
  }

  setSteps(unit: number, steps: Step[]): void {
    if (isDeepStrictEqual(steps, this.stepsOf(unit))) return;
    const others = this.entry.plans?.units?.filter((changed) => changed.unit !== unit) ?? [];
    this.change({ units: [...others, { unit, steps }] });
  }

  set<Part extends Exclude<keyof StandingOrders, 'units'>>(part: Part, value: StandingOrders[Part]): void {
    if (!isDeepStrictEqual(value, this.orders[part])) this.change({ [part]: value });
  }

  private change(changes: PlanChanges): void {
    this.entry.plans = { ...this.entry.plans, ...changes };
    this.orders = withChanges(this.orders, changes);
  }
}
