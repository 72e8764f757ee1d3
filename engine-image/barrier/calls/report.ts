import { isDeepStrictEqual } from 'node:util';
import { parseOrRefuse } from '../../../lib/validation.ts';
import { readUsd, writeUsd } from '../../../match/allowance.ts';
import type { MatchDirectory } from '../../../match/directory.ts';
import { ownUsages } from '../../../match/drivers.ts';
import { totalCostUsd } from '../../../match/usage.ts';
import { SEAT_ENDPOINTS } from '../../../seat/endpoints.ts';
import { LIMITS } from '../../../seat/limits.ts';
import {
  checkPlayerRecord,
  type PlayerRecord,
  type Report,
  type ReportAnswer,
  type Usage,
} from '../../../seat/report.ts';
import { SEATS } from '../../../seat/seats.ts';
import type { SeatClaims } from '../../../seat/token.ts';
import { earlierUsage } from '../earlier-usage.ts';
import { publishJson } from '../publish.ts';
import { authorise, type SeatCall } from './call.ts';
import { appendToTranscript } from './transcript.ts';

/** A record is large, so the journal takes a changed one only from this many of a turn's reports. */
const REPORTS_WITH_PLAYER = 100;

/** False if the role has this record already. */
async function storePlayer(
  directory: MatchDirectory,
  { seat, role }: SeatClaims,
  player: PlayerRecord,
): Promise<boolean> {
  checkPlayerRecord(player);
  const players = await directory.reportedPlayers();
  if (isDeepStrictEqual(players[seat]?.[role], player)) return false;
  await publishJson(
    directory.reportedPlayersPath(),
    SEATS.map((each) => ({ ...players[each], ...(each === seat && { [role]: player }) })),
  );
  return true;
}

const spentUsd = ({ run: { game } }: SeatCall): number =>
  totalCostUsd(
    ownUsages(
      game.manifest.seats,
      game.accounts.map(({ reported }, seat) => ({ seat, reported })),
    ),
  );

/** A player that a resumed match has not heard from before carries on from what it spent in the source. */
async function inheritedUsage(
  { match, run, claims, log }: SeatCall,
  { fingerprint }: PlayerRecord,
): Promise<Usage | undefined> {
  const { seat, role } = claims;
  if (run.game.account(seat).reported[role]) return undefined;
  const dataDirectory = match.directory.path('..', '..');
  return earlierUsage(dataDirectory, run.game.manifest, { seat, role, fingerprint }).catch((error: Error) => {
    log.warn({ seat, role }, `its usage starts again, since the resumed match cannot be read: ${error.message}`);
    return undefined;
  });
}

async function takeReport(
  call: SeatCall,
  { player, transcript, calling, outage, usage }: Report,
): Promise<ReportAnswer> {
  const { run, claims, match } = call;
  const { seat, role } = claims;
  authorise(call);
  const account = run.game.account(seat);
  if (run.game.over) return { ok: false };
  const isInExperiment = run.game.manifest.experiment !== undefined;
  const allowance = calling && isInExperiment ? await readUsd(match.directory, 'allowance') : undefined;
  if (allowance !== undefined && spentUsd(call) >= allowance) return { ok: false, wait: true };
  if (account.used.reports >= LIMITS.reportsPerTurn) return { ok: false };
  const isNew =
    player && account.used.reports < REPORTS_WITH_PLAYER && (await storePlayer(match.directory, claims, player));
  const totals = usage ?? (player && (await inheritedUsage(call, player)));
  await run.commit({ type: 'report', seat, role, usage: totals, outage, player: isNew ? player : undefined });
  if (totals && isInExperiment) await writeUsd(match.directory, 'spent', spentUsd(call));
  return { ok: !transcript?.length || (await appendToTranscript(call, transcript)) };
}

export async function report(call: SeatCall): Promise<void> {
  const sent = parseOrRefuse(SEAT_ENDPOINTS.report.body, call.ctx.request.body, 'the report');
  call.ctx.body = await call.run.write(() => takeReport(call, sent));
}
