import { LIMITS } from '../../seat/limits.ts';
import type { Role } from '../../seat/seats.ts';
import type { ExperimentSpec, PairingRule } from '../schema.ts';

/** The team of one seat, by player name. */
export interface Pairing {
  defuser: string;
  expert: string | null;
  /** It has left the roster, or a player of it has changed since. */
  former?: boolean;
}

export const teamLabel = ({ defuser, expert }: Pairing): string => (expert ? `${defuser} + ${expert}` : defuser);

/** A team's label, as long as a seat's may be. */
export const challengerOf = (team: Pairing): string => teamLabel(team).slice(0, LIMITS.challengerLength);

export function pairingsOf(
  rule: PairingRule,
  { roster, anchors }: Pick<ExperimentSpec, 'roster' | 'anchors'>,
): Pairing[] {
  const withAnchor = (role: Role): Pairing[] => {
    const anchor = anchors?.[role];
    if (!anchor) throw new Error(`the pairing ${rule} needs a fixed ${role}; name that player in anchors.${role}`);
    const others = roster.filter((name) => name !== anchor);
    if (others.length === 0)
      throw new Error(`the roster holds only the anchor ${anchor}; add a player to pair with it`);
    return others.map((name) => ({ defuser: name, expert: name, [role]: anchor }));
  };
  switch (rule) {
    case 'pairwise':
      return roster.flatMap((defuser) => roster.map((expert) => ({ defuser, expert })));
    case 'with_self':
      return roster.map((name) => ({ defuser: name, expert: name }));
    case 'no_expert':
      return roster.map((defuser) => ({ defuser, expert: null }));
    case 'with_best_expert':
      return withAnchor('expert');
    case 'with_best_defuser':
      return withAnchor('defuser');
  }
}
