import type { ActionOf } from '../../../../seat/actions.ts';
import { words } from '../../../../seat/text/words.ts';
import { bestDefender, isOpenCity, whyNotAttack } from '../../../freeciv/rules/combat.ts';
import { blockerAt } from '../../../freeciv/rules/movement.ts';
import type { World } from '../../../freeciv/world.ts';
import { attempt, guardAgainstCrashes } from '../../attempt.ts';
import type { Game } from '../../game.ts';
import type { OrdersEntry, StoredOrder } from '../../journal-entries.ts';
import {
  type ActionContext,
  type ActionOutcome,
  Illegal,
  myUnit,
  refuseIf,
  tileAt,
} from '../../seat/action-context.ts';
import { CITY_IS_OPEN } from '../../seat/orders/attack.ts';
import { isMereProgress } from '../../seat/orders/travel.ts';
import { giveOrder, type SeatOrder } from '../../standing/orders.ts';
import { Plans } from '../../standing/plans.ts';
import { StepRecorder } from '../../steps.ts';

/** The tile that was named; or, if its enemy has stepped aside, the one where it now stands at odds no worse. */
function tileToAttack(world: World, action: ActionOf<'attack'>, { target }: StoredOrder): number {
  const aimed = tileAt(world, action);
  if (blockerAt(world, aimed)) return aimed;
  refuseIf(world.cityAt(aimed)?.owner === world.me && 'the city was yours by then', 'overtaken');
  const unit = myUnit(world, action.unit);
  const tile = target && world.units.get(target.unit)?.tile;
  if (!target || tile === undefined || world.cityAt(tile) || whyNotAttack(world, unit, tile))
    throw new Illegal('the target was gone', 'overtaken');
  const odds = bestDefender(world, unit, tile)?.winChance ?? 0;
  refuseIf(
    odds < target.winChance && `the target had moved to ${world.tiles.label(tile)}, where the odds were worse`,
    'overtaken',
  );
  return tile;
}

/** A unit that empties a city takes it if it can, since its seat cannot look and order that in time. */
async function attack(
  context: ActionContext,
  plans: Plans,
  action: ActionOf<'attack'>,
  order: StoredOrder,
): Promise<ActionOutcome> {
  const { world } = context;
  const tile = tileToAttack(world, action, order);
  const aimed = { ...action, ...world.tiles.point(tile) };
  const fought = await giveOrder(context, plans, aimed);
  const unit = world.ownUnit(action.unit);
  const walksIn = unit?.movesLeft && isOpenCity(world, tile) && !whyNotAttack(world, unit, tile);
  const taken = walksIn ? await giveOrder(context, plans, aimed) : {};
  const followed = tile !== tileAt(world, action) && `It followed the target to ${world.tiles.label(tile)}.`;
  const battle = fought.detail?.replace(CITY_IS_OPEN, 'That emptied the city.');
  return { city: taken.city ?? fought.city, detail: words(followed, battle, taken.detail) };
}

async function carryOutOne(
  context: ActionContext,
  plans: Plans,
  action: SeatOrder,
  order: StoredOrder,
): Promise<ActionOutcome> {
  const { world } = context;
  if ('unit' in action) {
    const unit = world.ownUnit(action.unit);
    if (!unit) throw new Illegal('the unit was lost first', 'overtaken');
    const { from = unit.tile } = order;
    refuseIf(unit.tile !== from && `the unit did not get to ${world.tiles.label(from)}`, 'overtaken');
  } else
    refuseIf(
      'city' in action && action.city !== undefined && !world.ownCity(action.city) && 'the city was lost first',
      'overtaken',
    );
  if (action.type === 'attack') return attack(context, plans, action, order);
  const { detail, ...outcome } = await giveOrder(context, plans, action);
  // The next observation shows where the unit is by then.
  return detail && isMereProgress(detail) ? outcome : { ...outcome, detail };
}

/** Carries out one seat's stored orders by the code that live moves use, and fills in its journal entry. */
export async function carryOutStored(game: Game, entry: OrdersEntry): Promise<void> {
  const view = game.view(entry.seat);
  await view.catchUp();
  const context = new StepRecorder(game.session, entry.steps).contextFor(view.seatWorld, entry);
  const { stored, standingOrders } = game.account(entry.seat);
  const plans = new Plans(standingOrders, entry);
  for (const order of stored) {
    const { action } = order;
    if (action.type === 'say') {
      entry.chat = [...(entry.chat ?? []), { to: action.to ?? null, text: action.text }];
      entry.results.push({ ok: true });
    } else {
      const { result } = await attempt(game, entry.seat, () =>
        guardAgainstCrashes(game, entry.seat, action, () => carryOutOne(context, plans, action, order)),
      );
      entry.results.push(result);
    }
  }
}
