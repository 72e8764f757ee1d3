import type { ActionOf } from '../../../../seat/actions.ts';
import { NO_STANDING_ORDERS } from '../../../../seat/standing-orders.ts';
import type { MoveEntry, StoredOrder } from '../../journal-entries.ts';
import { type ActionOutcome, Illegal, orNone, outcomeOf, refuseIf, type SeatWorld } from '../../seat/action-context.ts';
import { check } from '../../seat/orders/index.ts';
import { watchSideEffects } from '../../seat/orders/side-effects.ts';
import type { SeatAccount } from '../../seat-account.ts';
import { giveOrder, type SeatOrder } from '../../standing/orders.ts';
import { Plans } from '../../standing/plans.ts';
import type { OrderTaker } from '../turn-mode.ts';
import { expectationsOf, forecast, foresee } from './forecast.ts';

type Stored = StoredOrder['action'];

/** What an order settles, so that a later one can replace it. Undefined for those that add up. */
function subjectOf(action: Stored): string | undefined {
  if ('unit' in action) return `unit ${action.unit}`;
  switch (action.type) {
    case 'say':
    case 'work_tile':
    case 'set_specialist':
    case 'set_new_units':
      return undefined;
    case 'propose_treaty':
    case 'accept_treaty':
    case 'reject_treaty':
      return `treaty ${action.seat}`;
    default:
      return `${action.type} ${'city' in action ? action.city : 'seat' in action ? action.seat : ''}`;
  }
}

/** Whether `later` was given on the strength of `earlier`, and so must go with it. */
function buildsOn(later: Stored, earlier: Stored): boolean {
  if ('unit' in later && 'unit' in earlier) return later.unit === earlier.unit;
  return later.type === 'buy' && earlier.type === 'set_production' && later.city === earlier.city;
}

/** A bought item cannot be changed, so choosing another takes the purchase back. */
const replaces = (action: Stored, earlier: Stored): boolean =>
  (subjectOf(action) !== undefined && subjectOf(action) === subjectOf(earlier)) || buildsOn(earlier, action);

const checkOrder = (seatWorld: SeatWorld, order: SeatOrder): Promise<void> =>
  check(seatWorld, (context) => giveOrder(context, new Plans(NO_STANDING_ORDERS), order));

const numbers = (orders: StoredOrder[]): string => orNone(orders.map(({ id }) => id));

/** Edits one seat's stored orders during one move. It is handed that seat's mirror and account, and nothing else. */
export class OrderBook implements OrderTaker {
  /** The seat's world as it would be if its stored orders worked and no rival acted. */
  seatWorld: SeatWorld;
  private readonly opening: SeatWorld;
  private readonly entry: MoveEntry;
  /** Orders up to this id were stored by earlier moves. */
  private readonly lastEarlierId: number;
  private orders: StoredOrder[];

  constructor(opening: SeatWorld, account: SeatAccount, entry: MoveEntry) {
    this.opening = opening;
    this.entry = entry;
    this.lastEarlierId = account.used.orderIds;
    this.orders = account.stored;
    this.seatWorld = forecast(opening, this.orders);
  }

  /** Orders within one move follow one another. A later move replaces them. */
  async order(action: SeatOrder): Promise<ActionOutcome> {
    const replaced = this.orders.filter((old) => old.id <= this.lastEarlierId && replaces(action, old.action));
    const kept = this.orders.filter((old) => !replaced.includes(old));
    const before = kept.findLast((old) => 'unit' in action && buildsOn(action, old.action));
    const seatWorld = replaced.length > 0 ? forecast(this.opening, kept) : this.seatWorld;
    if (before && 'unit' in action) {
      refuseIf(!seatWorld.world.ownUnit(action.unit) && `order ${before.id} uses the unit up`);
      const isPlan = before.action.type === 'plan' || (before.action.type === 'goto' && before.action.do);
      refuseIf(isPlan && `order ${before.id} is a plan, which this order would end; make it a step of that plan`);
      refuseIf(
        before.stop?.arrived === false && "the unit's goto does not arrive this turn; use its do, or plan",
        'no_moves',
      );
    }
    await checkOrder(seatWorld, action);
    this.drop(replaced, seatWorld);
    const sideEffects = watchSideEffects(seatWorld.world, action);
    const stored = this.store(action);
    return { ...stored, ...outcomeOf(replaced.length > 0 && `Replaces order ${numbers(replaced)}.`, sideEffects()) };
  }

  async addOrder(action: SeatOrder): Promise<ActionOutcome> {
    await checkOrder(this.seatWorld, action);
    return this.store(action);
  }

  say(message: ActionOf<'say'>): ActionOutcome {
    return this.store(message);
  }

  cancel({ order: id }: ActionOf<'cancel'>): ActionOutcome {
    const first = this.orders.find((order) => order.id === id);
    if (id !== undefined && !first)
      throw new Illegal(`you have no order ${id}; yours are: ${numbers(this.orders)}`, 'unknown_id');
    const cancelled = this.orders.filter(
      (order) => !first || order === first || (order.id > first.id && buildsOn(order.action, first.action)),
    );
    const kept = this.orders.filter((order) => !cancelled.includes(order));
    this.drop(cancelled, forecast(this.opening, kept));
    return { detail: `Orders cancelled: ${numbers(cancelled)}.` };
  }

  private store(action: Stored): ActionOutcome {
    const { entry } = this;
    const { world } = this.seatWorld;
    entry.stored ??= [];
    const order = { id: this.lastEarlierId + entry.stored.length + 1, action, ...expectationsOf(world, action) };
    foresee(world, order);
    entry.stored.push(order);
    this.orders = [...this.orders, order];
    return { order: order.id };
  }

  private drop(orders: StoredOrder[], worldWithout: SeatWorld): void {
    if (orders.length === 0) return;
    this.entry.dropped = [...(this.entry.dropped ?? []), ...orders.map(({ id }) => id)];
    this.orders = this.orders.filter((order) => !orders.includes(order));
    this.seatWorld = worldWithout;
  }
}
