import type { TurnModeName } from '../../../seat/turn-mode.ts';
import { LIVE } from './live.ts';
import { SEALED } from './sealed/index.ts';
import type { TurnMode } from './turn-mode.ts';

export const TURN_MODES: Record<TurnModeName, TurnMode> = { live: LIVE, sealed: SEALED };
