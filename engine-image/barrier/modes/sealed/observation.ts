import type { Observation } from '../../../../seat/observation.ts';
import { seatOrderOn } from '../../../../seat/turn-mode.ts';
import { idleUnitsWarning, isAnswered } from '../../seat/observe/attention.ts';
import type { SeatAccount } from '../../seat-account.ts';

/** Adds the seat's own stored orders and what came of its last ones, and drops the warnings that they answer. */
export function withStoredOrders(seen: Observation, { stored, outcomes, spec }: SeatAccount): Observation {
  const ordered = new Set(stored.map(({ action }) => 'unit' in action && action.unit));
  const actions = stored.map(({ action }) => action);
  return {
    ...seen,
    attention: seen.attention.flatMap((warning) => {
      if (warning.kind === 'idle_units') return idleUnitsWarning(warning.units?.filter((id) => !ordered.has(id)) ?? []);
      return isAnswered(warning, actions) ? [] : [warning];
    }),
    seatOrder: seatOrderOn(seen.turn),
    orders: stored.map(({ id, action }) => ({ id, action })),
    outcomes: spec.protocols.defuser.feedbackAfterAction ? outcomes : undefined,
  };
}
