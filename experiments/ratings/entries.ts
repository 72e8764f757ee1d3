import { driverOf } from '../../match/drivers.ts';
import type { Row, SeatStyle } from '../../match/scoreboard.ts';
import type { SeatSpec } from '../../match/spec.ts';
import { isUnpriced, lostTurnsOf, totalCostUsd, usagesOf } from '../../match/usage.ts';
import type { PlayerRecord } from '../../seat/report.ts';
import { ANCHOR, isAnchor, ROLES, type Role } from '../../seat/seats.ts';
import type { Result } from '../outcome.ts';

/** One seat of one match. */
export interface Appearance {
  entry: string;
  match: string;
  seed: number;
  seat: SeatSpec;
  row: Row;
  style: SeatStyle | undefined;
}

export interface Tally {
  matches: number;
  /** Of its seats. A first place that several share counts as a share of a win. */
  winRate: number;
  /** Of the seats that it played to the end. */
  meanScore: number | null;
  dnfRate: number;
  /** Refused actions, of all that it sent. */
  illegalShare: number;
  /** Unit-turns that the engine played for it. */
  delegatedShare: number;
  /** The mean for a seat, as its drivers reported it. */
  costUsd: number | null;
  /** The cost leaves out a model that has no prices. */
  costIsPartial: boolean;
  /** The mean for a seat: turns in which its model made no move because its answers failed. */
  lostTurns: number;
}

export type TeamRecords = Partial<Record<Role, PlayerRecord>>;

export const isOutside = (seat: SeatSpec, role: Role): boolean =>
  !!seat.players?.[role] && driverOf(seat, role) === 'outside';

/**
 * A team is its players in their roles, and all anchors are one entry. A player that meerkat starts is its fingerprint.
 * An outside player could claim any fingerprint, so it is the name that its credential is for.
 */
export function entryId(seat: SeatSpec): string {
  if (isAnchor(seat.challenger)) return ANCHOR;
  return ROLES.flatMap((role) => {
    const player = seat.players?.[role];
    if (!player) return [];
    return isOutside(seat, role) ? `outside:${encodeURIComponent(player.name)}` : player.fingerprint;
  }).join('+');
}

/** By seat. */
export function appearancesIn({ manifest, scoreboard }: Result, idOf = entryId): Appearance[] {
  return manifest.seats.flatMap((seat, index) => {
    const row = scoreboard.rank.find((one) => one.seat === index);
    const { id: match, seed } = manifest;
    return row ? { entry: idOf(seat), match, seed, seat, row, style: scoreboard.styles?.[index] } : [];
  });
}

/** A seat that the organiser withdrew says nothing of its player. */
export const isRated = ({ row }: Appearance): boolean => row.dnfCause !== 'withdrawn';

export function tally(appearances: readonly Appearance[], winnersOf: (match: string) => number): Tally {
  const total = (value: (row: Row, match: string) => number): number =>
    appearances.reduce((sum, { row, match }) => sum + value(row, match), 0);
  const share = (part: number, whole: number): number => (whole === 0 ? 0 : part / whole);
  const seats = appearances.length;
  const dnfs = total(({ dnf }) => Number(dnf));
  const priced = total(({ reported }) =>
    Number((reported?.defuser?.costUsd ?? reported?.expert?.costUsd) !== undefined),
  );
  return {
    matches: new Set(appearances.map(({ match }) => match)).size,
    winRate: total(({ rank }, match) => (rank === 1 ? 1 / winnersOf(match) : 0)) / seats,
    meanScore: dnfs === seats ? null : total(({ dnf, score }) => (dnf ? 0 : score)) / (seats - dnfs),
    dnfRate: dnfs / seats,
    illegalShare: share(
      total(({ illegal }) => illegal),
      total(({ illegal, actions }) => illegal + actions),
    ),
    delegatedShare: appearances.every(({ seat }) => isAnchor(seat.challenger))
      ? 1
      : share(
          total(({ delegatedUnitTurns }) => delegatedUnitTurns),
          total(({ unitTurns }) => unitTurns),
        ),
    costUsd: priced === 0 ? null : total((row) => totalCostUsd(usagesOf(row))) / priced,
    costIsPartial: priced > 0 && appearances.some(({ row }) => usagesOf(row).some(isUnpriced)),
    lostTurns: total(lostTurnsOf) / seats,
  };
}
