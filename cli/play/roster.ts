import type { MatchOrderInput } from '../../match/order.ts';
import { playerRecord } from '../../match/profile/fingerprint.ts';
import { profileOfChallenger } from '../../match/profile/read.ts';
import type { Profile } from '../../match/profile/schema.ts';
import { ANCHOR, isAnchor, SEAT_COUNT } from '../../seat/seats.ts';

/** By seat; undefined where the engine plays. */
export type Roster = (Profile | undefined)[];

export function readRoster(challengers: readonly string[]): Promise<Roster> {
  if (challengers.length > SEAT_COUNT) {
    throw new Error(`a match has ${SEAT_COUNT} seats, and --challengers names ${challengers.length}; drop some`);
  }
  return Promise.all(challengers.map((text) => (isAnchor(text) ? undefined : profileOfChallenger(text))));
}

export function seatsOf(roster: Roster): MatchOrderInput['seats'] {
  return roster.map((profile) =>
    profile
      ? {
          challenger: profile.spec.capabilities.playerName,
          isolation: 'process',
          players: { defuser: playerRecord(profile) },
        }
      : { challenger: ANCHOR },
  );
}
