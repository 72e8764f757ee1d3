import * as z from 'zod';
import { numberSetting } from '../lib/settings.ts';
import type { Scoreboard } from './scoreboard.ts';
import type { MatchRequest } from './spec.ts';
import type { Trial } from './trial.ts';

/** A match that has been created and not deleted. */
export interface MatchHandle {
  id: string;
  createdAt: string;
  /** Where its barrier answers; undefined while none runs. */
  barrierUrl: string | undefined;
  /** The runtime's latest knowledge, for when the barrier cannot be asked. */
  scoreboard: Scoreboard;
  experiment?: string | undefined;
  trial?: Trial | undefined;
}

/** What the API needs from the place where matches run: Kubernetes, or this machine. */
export interface MatchRuntime {
  /**
   * Resolves once turn 1 is open. Without capacity it throws a Refusal (429 or 503) and leaves nothing
   * behind. The same idempotency key gives the same match.
   */
  create(request: MatchRequest, idempotencyKey?: string): Promise<MatchHandle>;
  find(id: string): Promise<MatchHandle | undefined>;
  /** Newest first. */
  list(): Promise<MatchHandle[]>;
  /** Stops the deadline clock, or starts it again. */
  setPaused(id: string, paused: boolean): Promise<void>;
  /** Ends the match's processes and has it rendered. Its directory stays. */
  stop(id: string): Promise<void>;
}

/** Those that are not done, newest first. */
export const liveMatches = async (runtime: MatchRuntime): Promise<MatchHandle[]> =>
  (await runtime.list()).filter(({ scoreboard }) => !scoreboard.done);

export const maxLiveMatches = (otherwise: number): number =>
  numberSetting('MEERKAT_MAX_LIVE_MATCHES', z.int().min(1)) ?? otherwise;
