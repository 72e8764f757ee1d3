import { type MatchRequest, playRulesOf, type SeatSpec } from '../../match/spec.ts';
import { SOLO } from '../../seat/protocol.ts';
import type { PlayerRecord } from '../../seat/report.ts';
import { ANCHOR } from '../../seat/seats.ts';
import { ISOLATIONS } from '../credential.ts';
import { challengerOf } from '../planning/pairings.ts';
import { type Plan, teamsOf } from '../planning/plan.ts';
import type { Service } from '../registry.ts';
import type { ExperimentSpec } from '../schema.ts';
import type { MatchStart } from './progress.ts';

/** The credential shows whether meerkat started a service. Only then is it believed about its driver. */
const recordOf = ({ player, isolation }: Service): PlayerRecord => ({
  ...player,
  driver: isolation === 'external' ? 'outside' : (player.driver ?? 'built-in'),
});

export function requestOf(
  plan: Plan,
  spec: ExperimentSpec,
  { experiment, match, attempt, roles }: MatchStart,
): MatchRequest {
  const { name, revision, scenario, protocols, interfaceVersion, modalities } = plan.suite;
  const seats = teamsOf(plan.pairings, match.seats).map((team, seat): SeatSpec => {
    if (!team) return { challenger: ANCHOR, protocols: SOLO, isolation: 'external' };
    const own = roles.filter((role) => role.seat === seat);
    return {
      challenger: challengerOf(team),
      protocols,
      isolation: ISOLATIONS.find((kind) => own.some(({ service }) => service.isolation === kind)) ?? 'external',
      players: Object.fromEntries(own.map(({ role, service }) => [role, recordOf(service)])),
    };
  });
  return {
    scenario,
    seats,
    seed: match.seed,
    ...playRulesOf(plan.suite),
    outageGraceSeconds: spec.outageGraceSeconds,
    experiment,
    trial: {
      planned: match.key,
      attempt,
      suite: { name, revision, digest: plan.conditions, interfaceVersion, modalities },
    },
  };
}
