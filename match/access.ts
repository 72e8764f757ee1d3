import { Refusal } from '../lib/refusal.ts';
import type { RoleInfo } from '../seat/answers.ts';
import { type EndpointName, SEAT_ENDPOINTS, whyForbidden } from '../seat/endpoints.ts';
import type { Usage } from '../seat/report.ts';
import { isAnchor, type Role } from '../seat/seats.ts';
import type { MatchClaims, SeatClaims } from '../seat/token.ts';
import type { Manifest } from './manifest.ts';
import type { Scoreboard } from './scoreboard.ts';

/** For each role that has passed to another driver, the number below which its tokens are void. */
export type Generations = Partial<Record<Role, number>>;

const DNF_WORDS = {
  deadline: 'your seat exceeded the turn deadline and was handed to the engine AI (DNF)',
  outage: 'your seat exceeded the turn deadline during a provider outage and was handed to the engine AI (DNF)',
  withdrawn: 'the organiser withdrew your seat, and it was handed to the engine AI (DNF)',
  forfeit: 'your seat was forfeited and handed to the engine AI (DNF)',
};

export function seatClaimsFor(match: string, claims: MatchClaims): SeatClaims {
  if (claims.match !== match) throw new Refusal(403, 'this token is for another match');
  if (claims.role === 'control') throw new Refusal(403, 'this token plays no seat');
  return claims;
}

export function describeRole(manifest: Manifest, { seat, role }: SeatClaims, usage: Usage | undefined): RoleInfo {
  const protocols = manifest.seats[seat]?.protocols;
  const protocol = protocols?.[role];
  if (!protocol) throw new Refusal(403, `seat ${seat} has no ${role}`);
  return {
    match: manifest.id,
    seat,
    role,
    team: protocols.expert !== undefined,
    protocol,
    turnMode: manifest.turnMode,
    usage,
  };
}

/** Refuses a call that the token's role and protocol do not allow. */
export function checkAccess(
  manifest: Manifest,
  claims: SeatClaims,
  endpoint: EndpointName,
  generations: Generations,
): void {
  const seating = describeRole(manifest, claims, undefined);
  if (claims.generation < (generations[claims.role] ?? 0))
    throw new Refusal(401, 'this role has passed to another driver, and its earlier token is void');
  if (isAnchor(manifest.seats[claims.seat]?.challenger ?? '')) {
    throw new Refusal(409, "this seat is an ai-anchor, played by the engine's AI; it needs no driver", {
      fields: { dnf: false },
    });
  }
  const forbidden = whyForbidden(SEAT_ENDPOINTS[endpoint], seating);
  if (forbidden) throw new Refusal(403, forbidden);
}

/** A seat that was handed to the engine may still ask who it is and report its last usage. */
export function checkStillSeated(cause: Scoreboard['rank'][number]['dnfCause'], endpoint: EndpointName): void {
  if (cause && endpoint !== 'role' && endpoint !== 'report')
    throw new Refusal(409, DNF_WORDS[cause], { fields: { dnf: true } });
}
