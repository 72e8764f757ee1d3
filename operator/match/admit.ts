import { Refusal } from '../../lib/refusal.ts';
import { DamagedFile } from '../../match/damage.ts';
import { failedScoreboard } from '../../match/scoreboard.ts';
import { BLOCKED_RETRY_MS, BlockedError, notYet, trouble } from '../blocked.ts';
import type { Cluster } from '../cluster.ts';
import type { Match } from '../kube/kinds.ts';
import { matchIdOf } from '../resources/match.ts';
import { type EarlierMatch, earlierMatch } from './applied.ts';
import { keepChecks } from './checks.ts';
import { resolveLaunch } from './launch.ts';
import type { MatchSlots } from './slots.ts';
import { QUEUED } from './state.ts';
import { alreadyPlayed, ended, type MatchUpdate, scoreboardOf } from './status.ts';
import { findMatchPod } from './workloads.ts';

export const STARTING = notYet('Starting', 'waiting for the first turn to open');

function resultOf({ id, scoreboard }: EarlierMatch, match: Match): MatchUpdate {
  const result = scoreboard ?? failedScoreboard(scoreboardOf(match), `the directory of match ${id} is no longer here`);
  return alreadyPlayed({ ...result, match: matchIdOf(match) }, id);
}

/** A match that has not started: it gets a place, waits for one or for what it names, fails, or was played before. */
export async function admit(cluster: Cluster, slots: MatchSlots, match: Match): Promise<MatchUpdate> {
  const scoreboard = scoreboardOf(match);
  try {
    const earlier = await earlierMatch(cluster.dataDirectory, match);
    if (earlier && (earlier.scoreboard?.done ?? true)) return resultOf(earlier, match);
    if (earlier && findMatchPod(cluster, earlier.id)) {
      throw new BlockedError(
        'EarlierMatchStopping',
        `it goes on from match ${earlier.id}, whose pod is still stopping`,
      );
    }
    const launch = await resolveLaunch(cluster, match, earlier?.id);
    const checked = await keepChecks(cluster, match, launch);
    const checks = checked ? [checked] : [];
    if (checked?.holds === false) {
      return { scoreboard, conditions: [{ ...checked, type: 'Ready' }, checked], againMs: BLOCKED_RETRY_MS };
    }
    if (slots.take(match)) return { scoreboard, launch, conditions: [STARTING, ...checks] };
    return {
      scoreboard,
      conditions: [notYet(QUEUED, `all ${slots.count} places for live matches are taken`), ...checks],
    };
  } catch (error) {
    if (error instanceof Refusal) return ended(failedScoreboard(scoreboard, error.message), undefined);
    const blocker =
      error instanceof DamagedFile
        ? new BlockedError('DataDamaged', `${error.message}; restore it, or give this Match another name`)
        : error;
    if (!(blocker instanceof BlockedError)) throw error;
    return { scoreboard, conditions: [trouble(blocker)], againMs: BLOCKED_RETRY_MS };
  }
}
