import { parseOrRefuse } from '../../lib/validation.ts';
import { type MatchOrder, matchOrderSchema, type SeatOrder } from '../../match/order.ts';
import { playerRecord } from '../../match/profile/fingerprint.ts';
import { findResumePoint } from '../../match/resume.ts';
import { scenarioNamed } from '../../match/scenario-file.ts';
import { turnDeadlineSeconds } from '../../match/settings.ts';
import type { PlayerRecord } from '../../seat/report.ts';
import { isAnchor, type Role } from '../../seat/seats.ts';
import type { Cluster } from '../cluster.ts';
import { profileNamed, readCredentials } from '../credentials.ts';
import type { Match } from '../kube/kinds.ts';
import { seatNamespace } from '../names.ts';
import {
  type DriverSpec,
  type Launch,
  matchIdOf,
  matchResourceSchema,
  type SeatSpec,
  type Tenant,
} from '../resources/match.ts';

export const hasDriver = ({ policy, profile, image }: Tenant): boolean => !!(policy || profile || image);

function rolesOf({ challenger, protocols, driver, expertDriver }: SeatSpec): [Role, DriverSpec | undefined][] {
  if (isAnchor(challenger)) return [];
  return protocols.expert
    ? [
        ['defuser', driver],
        ['expert', expertDriver],
      ]
    : [['defuser', driver]];
}

function seatOrder(spec: SeatSpec, tenants: Tenant[]): SeatOrder {
  const { challenger, protocols } = spec;
  const driven = tenants.filter(hasDriver);
  const players: Partial<Record<Role, PlayerRecord>> = { ...spec.players };
  for (const { role, profile } of driven) if (profile) players[role] = playerRecord(profile);
  const isolated = driven.length > 0 && driven.length === rolesOf(spec).length;
  return {
    challenger,
    protocols,
    isolation: isolated ? 'namespace' : spec.isolation,
    players: Object.keys(players).length > 0 ? players : undefined,
  };
}

/** Resolves every name in a spec. Throws an BlockedError for what may yet appear, and a Refusal for what cannot work. */
export async function resolveLaunch(cluster: Cluster, match: Match): Promise<Launch> {
  const id = matchIdOf(match);
  const spec = parseOrRefuse(matchResourceSchema, match.spec, 'the spec');
  const { tokenSecrets, render, paused, ttlSecondsAfterFinished, customScenario, seats: seatSpecs, ...given } = spec;
  const order: MatchOrder = matchOrderSchema.parse({
    ...given,
    scenario: spec.scenario === undefined ? customScenario : scenarioNamed(cluster.scenarios, spec.scenario),
    turnDeadlineSeconds: spec.turnDeadlineSeconds ?? turnDeadlineSeconds(),
  });
  const resumed = order.resume && (await findResumePoint(cluster.dataDirectory, order));
  const seats: SeatSpec[] =
    seatSpecs ??
    resumed?.source.seats.map(({ challenger, protocols }) => ({ challenger, protocols, isolation: 'external' })) ??
    [];

  const bySeat = seats.map((seatSpec, seat) =>
    rolesOf(seatSpec)
      .filter(([, driver]) => driver || tokenSecrets)
      .map(([role, { player, ...driver } = {}]): Tenant => {
        const profile = player === undefined ? undefined : profileNamed(cluster, player);
        return { seat, role, namespace: seatNamespace(id, seat, role), ...driver, profile };
      }),
  );
  const tenants = bySeat.flat();
  // A missing key is found now, before any seat has spent anything.
  for (const tenant of tenants) await readCredentials(cluster, tenant);
  return {
    image: cluster.config.image,
    order: { ...order, seats: seats.map((seatSpec, seat) => seatOrder(seatSpec, bySeat[seat] ?? [])) },
    tenants,
  };
}
