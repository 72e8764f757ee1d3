import type { ReportedPlayers } from '../../match/directory.ts';
import { SEATS } from '../../seat/seats.ts';
import type { JournalEntry } from './journal-entries.ts';

/** What players.json holds: for each role, the last player that its driver reported. */
export function playersIn(entries: readonly JournalEntry[]): ReportedPlayers {
  const reports = entries.flatMap((entry) => (entry.type === 'report' && entry.player ? entry : []));
  return SEATS.map((seat) =>
    Object.fromEntries(reports.filter((report) => report.seat === seat).map(({ role, player }) => [role, player])),
  );
}
