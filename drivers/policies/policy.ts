import type { ActionInput, ActionType } from '../../seat/actions.ts';
import type { Observation } from '../../seat/observation.ts';

/** An action, or one that lists several units or cities. */
export type PolicyAction = ActionInput | { type: ActionType; unit?: number[]; city?: number[] };

/**
 * A player that calls no model. Until its actions include `end_turn`, it is asked again with a fresh observation and
 * the next `round`. It has no memory and reads no results or rules, so a restart or a protocol changes nothing for it.
 */
export type Policy = (observation: Observation, round: number) => PolicyAction[];

export const END_TURN: ActionInput = { type: 'end_turn' };
