import { appendFile, mkdir, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { ifPresent } from '../../../lib/files.ts';
import { parseOrRefuse } from '../../../lib/validation.ts';
import type { MatchDirectory } from '../../../match/directory.ts';
import { SEAT_ENDPOINTS } from '../../../seat/endpoints.ts';
import { LIMITS } from '../../../seat/limits.ts';
import { checkPlayerRecord, type PlayerRecord, type Report } from '../../../seat/report.ts';
import { SEATS } from '../../../seat/seats.ts';
import type { SeatClaims } from '../../../seat/token.ts';
import { publishJson } from '../publish.ts';
import { authorise, type SeatCall } from './call.ts';

async function storePlayer(directory: MatchDirectory, { seat, role }: SeatClaims, player: PlayerRecord): Promise<void> {
  checkPlayerRecord(player);
  const players = await directory.reportedPlayers();
  if (isDeepStrictEqual(players[seat]?.[role], player)) return;
  await publishJson(
    directory.reportedPlayersPath(),
    SEATS.map((each) => ({ ...players[each], ...(each === seat && { [role]: player }) })),
  );
}

/** False once the role's transcript is full, so that no seat can fill the disk. */
async function appendTranscript(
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

export async function report(call: SeatCall): Promise<void> {
  const { ctx, run, claims, match } = call;
  const { seat, role } = claims;
  const { usage, outage, player, transcript } = parseOrRefuse(
    SEAT_ENDPOINTS.report.body,
    ctx.request.body,
    'the report',
  );
  ctx.body = await run.write(async () => {
    authorise(call);
    if (run.game.over || run.game.account(seat).used.reports >= LIMITS.reportsPerTurn) return { ok: false };
    if (player) await storePlayer(match.directory, claims, player);
    await run.commit({ type: 'report', seat, role, usage, outage });
    return { ok: !transcript?.length || (await appendTranscript(match.directory, claims, transcript)) };
  });
}
