// What one live match needs: successors for its vacant roles, and its clock stopped or started.

import type { PlayerRecord } from '../../seat/report.ts';
import { ROLES, type Role } from '../../seat/seats.ts';
import { ISOLATIONS, type Isolation } from '../credential.ts';
import type { Service } from '../registry.ts';
import type { Attempt } from './attempts.ts';
import type { Decision } from './decision.ts';
import { isImage } from './image-players.ts';
import type { ServicePool } from './pool.ts';

interface OpenRole {
  seat: number;
  role: Role;
  player: PlayerRecord;
  isolation: Isolation;
  holders: Service[];
}

export interface Surroundings {
  services: readonly Service[];
  pool: ServicePool;
  /** The names on the roster. */
  players: ReadonlySet<string>;
  /** By name, of the Players that meerkat starts itself. */
  fingerprints: ReadonlyMap<string, string>;
  /** The matcher has stopped this match's clock. */
  wasHeld: boolean;
  /** The parallelism leaves room for it. */
  hasPlace: boolean;
}

/** The roles of a match that a service still has to play. */
export function openRoles({ id, state, seats = [], scoreboard }: Attempt, services: readonly Service[]): OpenRole[] {
  if (state !== 'live' || scoreboard?.done) return [];
  const present = services.filter(({ post }) => post?.match === id);
  const rows = (scoreboard?.rank ?? []).filter(({ alive, dnf }) => alive && !dnf);
  return rows.flatMap(({ seat }) =>
    ROLES.flatMap((role) => {
      const { players, isolation = 'external' } = seats[seat] ?? {};
      const player = players?.[role];
      if (!player || isImage(player)) return [];
      // A service says for itself what it plays, so it is believed only about its own player's roles.
      const holders = present.filter(
        (service) => service.post?.seat === seat && service.post.role === role && service.player.name === player.name,
      );
      return [{ seat, role, player, isolation, holders }];
    }),
  );
}

/** A successor leaves the match's record true: the same participant, isolated no less. */
const canSucceed = (service: Service, { player, isolation }: OpenRole): boolean =>
  service.player.fingerprint === player.fingerprint &&
  (service.isolation !== 'external' || player.driver !== 'built-in') &&
  ISOLATIONS.indexOf(service.isolation) >= ISOLATIONS.indexOf(isolation);

/** The organiser gives up on a player by taking it off the roster. It plays on only where it still can. */
function isGivenUp({ scoreboard }: Attempt, { seat, player, holders }: OpenRole, around: Surroundings): boolean {
  const known = around.fingerprints.get(player.name);
  if (around.players.has(player.name) && (known ?? player.fingerprint) === player.fingerprint) return false;
  return !!scoreboard?.parked?.includes(seat) || (holders.length === 0 && known !== player.fingerprint);
}

export function decideLiveMatch(decision: Decision, attempt: Attempt, around: Surroundings): void {
  const { id, handle, scoreboard } = attempt;
  if (!handle) return;
  const roles = openRoles(attempt, around.services);
  const { parked = [], outage = [], waiting = [] } = scoreboard ?? {};
  decision.inPlay.push(...roles.map(({ player }) => player.name));
  for (const seat of outage) decision.outages.add(attempt.seats?.[seat]?.challenger ?? '');

  const stopClock = (leaving: readonly OpenRole[]): void => {
    // The clock stops before the drivers do, or they would be blamed for the silence.
    if (scoreboard?.paused) decision.recall.push(...leaving.flatMap(({ holders }) => holders));
    else decision.pause.push(id);
    decision.held.push(id);
  };
  if (decision.halt) {
    stopClock(roles);
    return;
  }

  const givenUp = new Set(roles.filter((role) => isGivenUp(attempt, role, around)).map(({ seat }) => seat));
  decision.withdraw.push(...[...givenUp].map((seat) => ({ match: handle, seat })));
  const waits = parked.length > 0 || !around.hasPlace;
  // The drivers of a parked seat stay, and keep trying their provider. So does any that is in the middle of its turn.
  const wanted = roles.filter(({ seat }) => !givenUp.has(seat) && (!waits || parked.includes(seat)));
  const vacant = wanted.filter(({ holders }) => holders.length === 0);
  for (const vacancy of vacant) {
    const { seat, role, player } = vacancy;
    const service = around.pool.take(player.name, (candidate) => canSucceed(candidate, vacancy));
    if (service) decision.takeOver.push({ match: handle, seat, role, service });
    else decision.waitingFor.add(player.name);
  }

  if (waits) {
    for (const { seat, player } of roles) if (parked.includes(seat)) decision.parkedOn.add(player.name);
    stopClock(roles.filter(({ seat }) => !parked.includes(seat) && !waiting.some((one) => one.seat === seat)));
  } else if (around.wasHeld) {
    const clockRuns = scoreboard?.phase === 'Running' && !scoreboard.paused;
    if (!clockRuns) decision.held.push(id);
    // Once more even if it runs, since the pause may still be on its way to the barrier.
    if (clockRuns || vacant.length + givenUp.size === 0) decision.unpause.push(id);
  }
}
