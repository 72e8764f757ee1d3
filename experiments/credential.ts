import type { KeyObject } from 'node:crypto';
import { mintHarnessToken } from '../lib/tokens/harness-token.ts';
import type { SeatSpec } from '../match/spec.ts';

export type Isolation = SeatSpec['isolation'];

/** Weakest first. */
export const ISOLATIONS: readonly Isolation[] = ['external', 'process', 'sandbox', 'namespace'];

const CREDENTIAL_DAYS = 365;

/** A player's credential is a service token in this group, which opens nothing but that name's heartbeats. */
export const playerGroup = (player: string): string => `player:${player}`;

const isolationGroup = (isolation: Isolation): string => `isolation:${isolation}`;

/** Whoever starts a service knows how it is isolated, so the credential says it and the service cannot. */
export function isolationOf(groups: readonly string[]): Isolation {
  return ISOLATIONS.find((kind) => groups.includes(isolationGroup(kind))) ?? 'external';
}

export function mintPlayerCredential(issuerKey: KeyObject, player: string, isolation: Isolation): Promise<string> {
  const groups = [playerGroup(player), isolationGroup(isolation)];
  return mintHarnessToken(issuerKey, { name: player, groups, days: CREDENTIAL_DAYS });
}
