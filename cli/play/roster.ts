import { isolationOf } from '../../local/sandbox.ts';
import { playerRecord } from '../../match/profile/fingerprint.ts';
import { profileOfChallenger } from '../../match/profile/read.ts';
import type { Profile } from '../../match/profile/schema.ts';
import type { MatchRequest } from '../../match/spec.ts';
import { SOLO } from '../../seat/protocol.ts';
import { ANCHOR, isAnchor, SEAT_COUNT, SEATS } from '../../seat/seats.ts';

/** By seat; undefined where the engine plays. */
export type Roster = (Profile | undefined)[];

export function readRoster(challengers: readonly string[]): Promise<Roster> {
  if (challengers.length > SEAT_COUNT) {
    throw new Error(`a match has ${SEAT_COUNT} seats, and --challengers names ${challengers.length}; drop some`);
  }
  return Promise.all(challengers.map((text) => (isAnchor(text) ? undefined : profileOfChallenger(text))));
}

export function seatsOf(roster: Roster): MatchRequest['seats'] {
  return SEATS.map((seat) => {
    const profile = roster[seat];
    if (!profile) return { challenger: ANCHOR };
    const { playerName: challenger } = profile.spec.capabilities;
    return {
      challenger,
      protocols: SOLO,
      isolation: isolationOf(profile),
      players: { defuser: playerRecord(profile) },
    };
  });
}
