import type { DriverKind, Usage } from '../seat/report.ts';
import { ROLES, type Role } from '../seat/seats.ts';
import type { Row } from './scoreboard.ts';
import type { SeatSpec } from './spec.ts';

/** Whose code plays a role, which decides how far its reports are believed. Older records show it by their isolation. */
export function driverOf({ players, isolation }: Pick<SeatSpec, 'players' | 'isolation'>, role: Role): DriverKind {
  return players?.[role]?.driver ?? (isolation === 'external' ? 'outside' : 'built-in');
}

/** What meerkat's own drivers have reported. Nobody else's word may count towards a spending cap. */
export function ownUsages(seats: readonly SeatSpec[], rows: readonly Pick<Row, 'seat' | 'reported'>[]): Usage[] {
  return rows.flatMap(({ seat, reported }) =>
    ROLES.flatMap((role) => {
      const spec = seats[seat];
      return (spec && driverOf(spec, role) === 'built-in' && reported?.[role]) || [];
    }),
  );
}
