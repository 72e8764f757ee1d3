import { Refusal } from '../../lib/refusal.ts';
import { failedScoreboard } from '../../match/scoreboard.ts';
import { BLOCKED_RETRY_MS, BlockedError, notYet, trouble } from '../blocked.ts';
import type { Cluster } from '../cluster.ts';
import type { Match } from '../kube/kinds.ts';
import { resolveLaunch } from './launch.ts';
import type { MatchSlots } from './slots.ts';
import { QUEUED } from './state.ts';
import { ended, type MatchUpdate, scoreboardOf } from './status.ts';

export const STARTING = notYet('Starting', 'waiting for the first turn to open');

/** A match that has not started: it gets a place, waits for one or for what it names, or fails. */
export async function admit(cluster: Cluster, slots: MatchSlots, match: Match): Promise<MatchUpdate> {
  const scoreboard = scoreboardOf(match);
  try {
    const launch = await resolveLaunch(cluster, match);
    if (slots.take(match)) return { scoreboard, launch, conditions: [STARTING] };
    return { scoreboard, conditions: [notYet(QUEUED, `all ${slots.count} places for live matches are taken`)] };
  } catch (error) {
    if (error instanceof BlockedError) return { scoreboard, conditions: [trouble(error)], againMs: BLOCKED_RETRY_MS };
    if (error instanceof Refusal) return ended(failedScoreboard(scoreboard, error.message), undefined);
    throw error;
  }
}
