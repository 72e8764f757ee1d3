// What follows from a bundle's matches. Export writes it, and verify works it out again.
import { ROLES } from '../../seat/seats.ts';
import { oldestFirst, type StoredMatch } from '../archive.ts';
import { earlierMatches } from '../planning/history.ts';
import { type Plan, planSuite } from '../planning/plan.ts';
import { isOutside } from '../ratings/entries.ts';
import { type Leaderboard, leaderboardOf } from '../ratings/leaderboard.ts';
import type { Bundle } from './format.ts';

/** The plan that has these matches. Each player that meerkat started counts as it last played. */
export function planWith(
  matches: readonly StoredMatch[],
  { suite, ...players }: Pick<Bundle, 'suite' | 'roster' | 'anchors'>,
): Plan {
  const own = matches
    .toSorted(oldestFirst)
    .flatMap(({ manifest }) => manifest.seats)
    .flatMap((seat) => ROLES.flatMap((role) => (!isOutside(seat, role) && seat.players?.[role]) || []));
  const fingerprints = new Map(own.map(({ name, fingerprint }) => [name, fingerprint]));
  return planSuite(suite, players, earlierMatches(matches, fingerprints));
}

export function boardOf(
  matches: readonly StoredMatch[],
  { suite, suiteDigest: digest, partial, reference }: Omit<Bundle, 'leaderboard'>,
): Leaderboard | undefined {
  const { name, revision, modalities } = suite;
  return leaderboardOf(matches, { suite: { name, revision, digest }, modalities, unfinished: partial, reference });
}
