import { failedScoreboard } from '../../core/match/scoreboard.ts';
import { Refusal } from '../../core/refusal.ts';
import type { Cluster } from '../cluster.ts';
import type { Match } from '../kube/kinds.ts';
import { notYet, OBSTACLE_RETRY_MS, Obstacle, trouble } from '../obstacle.ts';
import { resolveLaunch } from './launch.ts';
import type { Places } from './places.ts';
import { QUEUED } from './state.ts';
import { ended, type Outcome, scoreboardOf } from './status.ts';

export const STARTING = notYet('Starting', 'waiting for the first turn to open');

/** A match that has not started: it gets a place, waits for one or for what it names, or fails. */
export async function admit(cluster: Cluster, places: Places, match: Match): Promise<Outcome> {
  const scoreboard = scoreboardOf(match);
  try {
    const launch = await resolveLaunch(cluster, match);
    if (places.take(match)) return { scoreboard, launch, findings: [STARTING] };
    return { scoreboard, findings: [notYet(QUEUED, `all ${places.count} places for live matches are taken`)] };
  } catch (error) {
    if (error instanceof Obstacle) return { scoreboard, findings: [trouble(error)], againMs: OBSTACLE_RETRY_MS };
    if (error instanceof Refusal) return ended(failedScoreboard(scoreboard, error.message), undefined);
    throw error;
  }
}
