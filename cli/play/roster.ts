import type { MatchOrderInput } from '../../core/match/order.ts';
import { type Profile, playerRecord, profileOfChallenger } from '../../core/profile/index.ts';
import { ANCHOR, isAnchor, SEAT_COUNT } from '../../core/seats.ts';

/** By seat; undefined where the engine plays. */
export type Roster = (Profile | undefined)[];

export function readRoster(challengers: readonly string[]): Promise<Roster> {
  if (challengers.length > SEAT_COUNT) {
    throw new Error(`a match has ${SEAT_COUNT} seats, and --challengers names ${challengers.length}; drop some`);
  }
  return Promise.all(challengers.map((text) => (isAnchor(text) ? undefined : profileOfChallenger(text))));
}

/** Calls each model once, and reports every missing key and unknown model together. */
export async function checkModels(roster: Roster): Promise<void> {
  const models = new Map(
    roster.flatMap((profile) => (profile?.spec.model ? [[JSON.stringify(profile), profile]] : [])),
  );
  if (models.size === 0) return;
  const { preflight } = await import('../../drivers/model/index.ts');
  const outcomes = await Promise.allSettled([...models.values()].map((profile) => preflight(profile)));
  const faults = outcomes.flatMap((outcome) => (outcome.status === 'rejected' ? [outcome.reason.message] : []));
  if (faults.length > 0) throw new Error(faults.join('\n'));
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
