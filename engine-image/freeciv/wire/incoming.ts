import { GAME_PACKETS } from './game-packets.ts';
import type { Body, Packet } from './layout.ts';
import { RULESET_PACKETS } from './ruleset-packets.ts';

export const ALL_PACKETS = { ...GAME_PACKETS, ...RULESET_PACKETS };

export type Incoming = Packet<typeof ALL_PACKETS>;
export type Info<Name extends keyof typeof ALL_PACKETS> = Body<typeof ALL_PACKETS, Name>;

/** The bodies of one type among some packets. */
export function bodiesOf<Name extends keyof typeof ALL_PACKETS>(
  packets: readonly Incoming[],
  name: Name,
): Info<Name>[] {
  return packets.filter((packet) => packet.name === name).map((packet) => packet.body as Info<Name>);
}
