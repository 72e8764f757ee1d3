import { appendFile, mkdir, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { ifPresent } from '../../core/files.ts';
import { LIMITS } from '../../core/limits.ts';
import type { MatchDirectory } from '../../core/match/directory.ts';
import { Refusal } from '../../core/refusal.ts';
import type { PlayerRecord, Report } from '../../core/seat/report.ts';
import { SEATS } from '../../core/seats.ts';
import type { SeatClaims } from '../../core/tokens/match-token.ts';
import { publishJson } from './publish.ts';

export async function storePlayer(
  directory: MatchDirectory,
  { seat, role }: SeatClaims,
  player: PlayerRecord,
): Promise<void> {
  if (JSON.stringify(player).length > LIMITS.playerRecordBytes)
    throw new Refusal(413, `a player record is at most ${LIMITS.playerRecordBytes} bytes`);
  const players = await directory.reportedPlayers();
  if (isDeepStrictEqual(players[seat]?.[role], player)) return;
  await publishJson(
    directory.reportedPlayersPath(),
    SEATS.map((each) => ({ ...players[each], ...(each === seat && { [role]: player }) })),
  );
}

/** False once the role's transcript is full, so that no seat can fill the disk. */
export async function appendTranscript(
  directory: MatchDirectory,
  { seat, role }: SeatClaims,
  entries: NonNullable<Report['transcript']>,
): Promise<boolean> {
  const path = directory.transcriptPath(seat, role);
  const lines = Buffer.from(entries.map((entry) => `${JSON.stringify(entry)}\n`).join(''));
  if (((await ifPresent(stat(path)))?.size ?? 0) + lines.length > LIMITS.transcriptBytesPerRole) return false;
  await mkdir(dirname(path), { recursive: true });
  await appendFile(path, lines);
  return true;
}
