import { MatchDirectory } from '../../match/directory.ts';
import type { Manifest } from '../../match/manifest.ts';
import type { Usage } from '../../seat/report.ts';
import type { Role } from '../../seat/seats.ts';
import { readJournal } from './journal.ts';

/**
 * What the same player spent in this role in the match that was resumed. All of it counts, since the money is gone
 * even for turns that are played again. Of its lost turns, only those that the new match inherits count.
 */
export async function earlierUsage(
  dataDirectory: string,
  { resumedFrom, resumedTurn = 1, forkedSeat }: Manifest,
  who: { seat: number; role: Role; fingerprint: string },
): Promise<Usage | undefined> {
  // A fork is a new trial of the position, with costs and limits of its own.
  if (forkedSeat !== undefined) return undefined;
  const { seat, role, fingerprint } = who;
  const source = resumedFrom === undefined ? undefined : MatchDirectory.of(dataDirectory, resumedFrom);
  const manifest = await source?.manifest();
  if (!source || !manifest) return undefined;
  const player = (await source.reportedPlayers())[seat]?.[role];
  // A match that was stopped before this role's driver spoke passes on what it would have inherited.
  if (!player) return earlierUsage(dataDirectory, manifest, who);
  if (player.fingerprint !== fingerprint) return undefined;

  const reports = (await readJournal(source)).entries.flatMap((entry) =>
    entry.type === 'report' && entry.seat === seat && entry.role === role && entry.usage ? entry : [],
  );
  const usage = reports.at(-1)?.usage;
  const inherited =
    reports.findLast(({ turn }) => turn < resumedTurn) ?? (manifest.resumedFrom ? reports[0] : undefined);
  return usage && { ...usage, lostTurns: inherited?.usage?.lostTurns };
}
