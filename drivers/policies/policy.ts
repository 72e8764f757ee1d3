import type { ActionInput } from '../../seat/actions.ts';
import type { Observation } from '../../seat/observation.ts';

/**
 * A player that calls no model. Until its actions include `end_turn`, it is asked again with a fresh observation and
 * the next `round`. It has no memory and reads no results or rules, so a restart or a protocol changes nothing for it.
 */
export type Policy = (observation: Observation, round: number) => ActionInput[];

export const END_TURN: ActionInput = { type: 'end_turn' };
