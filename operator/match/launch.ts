import { parseOrRefuse } from '../../lib/validation.ts';
import { playerRecord } from '../../match/profile/fingerprint.ts';
import { resolve } from '../../match/resolve.ts';
import { scenarioNamed } from '../../match/scenario-file.ts';
import { type SeatSpec, seatSpecSchema } from '../../match/spec.ts';
import type { PlayerRecord } from '../../seat/report.ts';
import { ANCHOR, isAnchor, type Role, SEATS } from '../../seat/seats.ts';
import type { Cluster } from '../cluster.ts';
import { profileNamed, readCredentials } from '../credentials.ts';
import type { Match } from '../kube/kinds.ts';
import { seatNamespace } from '../names.ts';
import {
  type DriverSpec,
  type Launch,
  matchIdOf,
  matchResourceSchema,
  type ResourceSeat,
  type Tenant,
} from '../resources/match.ts';

const ANCHOR_SEAT: ResourceSeat = seatSpecSchema.parse({ challenger: ANCHOR });

export const hasDriver = ({ policy, profile, image }: Tenant): boolean => !!(policy || profile || image);

function rolesOf({ challenger, protocols, driver, expertDriver }: ResourceSeat): [Role, DriverSpec | undefined][] {
  if (isAnchor(challenger)) return [];
  return protocols.expert
    ? [
        ['defuser', driver],
        ['expert', expertDriver],
      ]
    : [['defuser', driver]];
}

const isAgent = (cluster: Cluster, { image, player }: DriverSpec): boolean =>
  !!(player === undefined ? image : profileNamed(cluster, player).spec.image);

function seatSpecOf(spec: ResourceSeat, tenants: Tenant[]): SeatSpec {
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

/**
 * Resolves every name in a spec. Throws a BlockedError for what may yet appear, and a Refusal for what cannot work.
 * `unfinished` is a match of the same spec that was deleted in play, and which this one goes on from.
 */
export async function resolveLaunch(cluster: Cluster, match: Match, unfinished?: string): Promise<Launch> {
  const id = matchIdOf(match);
  const { scenario, customScenario, tokenSecrets, ...given } = parseOrRefuse(
    matchResourceSchema,
    match.spec,
    'the spec',
  );
  const asked = given.seats && SEATS.map((seat) => given.seats?.[seat] ?? ANCHOR_SEAT);
  const spec = await resolve(
    {
      ...given,
      scenario: scenario === undefined ? customScenario : scenarioNamed(cluster.scenarios, scenario),
      ...(unfinished && { resume: { match: unfinished } }),
      seats: asked?.map(({ driver, expertDriver, ...seat }) => seat),
      ownDrivers: asked?.flatMap(rolesOf).every(([, driver]) => driver && !isAgent(cluster, driver)),
    },
    cluster.dataDirectory,
  );
  const seats: ResourceSeat[] = asked ?? spec.seats;
  const bySeat = seats.map((seatSpec, seat) =>
    rolesOf(seatSpec)
      .filter(([, driver]) => driver || tokenSecrets)
      .map(([role, { player, ...driver } = {}]): Tenant => {
        const profile = player === undefined ? undefined : profileNamed(cluster, player);
        const { image, command } = profile?.spec ?? driver;
        return { seat, role, namespace: seatNamespace(id, seat, role), ...driver, image, command, profile };
      }),
  );
  const tenants = bySeat.flat();
  // A missing key is found now, before any seat has spent anything.
  for (const tenant of tenants) await readCredentials(cluster, tenant);
  return {
    image: cluster.config.image,
    spec: { ...spec, seats: seats.map((seatSpec, seat) => seatSpecOf(seatSpec, bySeat[seat] ?? [])) },
    tenants,
  };
}
