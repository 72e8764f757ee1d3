import type { MatchRequest, SeatSpec } from '../../match/spec.ts';
import { playRulesOf } from '../../match/spec.ts';
import { LIMITS } from '../../seat/limits.ts';
import { SOLO } from '../../seat/protocol.ts';
import { ANCHOR } from '../../seat/seats.ts';
import { ISOLATIONS } from '../credential.ts';
import { teamLabel } from '../planning/pairings.ts';
import { type Plan, teamsOf } from '../planning/plan.ts';
import type { ExperimentSpec } from '../schema.ts';
import type { MatchStart } from './progress.ts';

export function requestOf(
  plan: Plan,
  spec: ExperimentSpec,
  { experiment, match, attempt, cast }: MatchStart,
): MatchRequest {
  const { name, revision, scenario, protocols } = plan.suite;
  const seats = teamsOf(plan.pairings, match.seats).map((team, seat): SeatSpec => {
    if (!team) return { challenger: ANCHOR, protocols: SOLO, isolation: 'external' };
    const parts = cast.filter((part) => part.seat === seat);
    return {
      challenger: teamLabel(team).slice(0, LIMITS.challengerLength),
      protocols,
      isolation: ISOLATIONS.find((kind) => parts.some(({ service }) => service.isolation === kind)) ?? 'external',
      players: Object.fromEntries(parts.map(({ role, service }) => [role, service.player])),
    };
  });
  return {
    scenario,
    seats,
    seed: match.seed,
    ...playRulesOf(plan.suite),
    outageGraceSeconds: spec.outageGraceSeconds,
    experiment,
    trial: { planned: match.key, attempt, suite: { name, revision, digest: plan.suiteDigest } },
  };
}
