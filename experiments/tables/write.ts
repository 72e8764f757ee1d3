import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { warnOfDamage } from '../../match/damage.ts';
import { MatchDirectory } from '../../match/directory.ts';
import type { Manifest } from '../../match/manifest.ts';
import { readSeatLog } from '../../match/seat-log.ts';
import { MatchStore } from '../../match/store.ts';
import { isOfFormat1, type TurnRecord } from '../../match/turn-record.ts';
import { MatchArchive } from '../archive.ts';
import { resultsOf, voidCause, voidsOf } from '../outcome.ts';
import { Leaderboards } from '../ratings/boards.ts';
import { callRows } from './calls.ts';
import { type RowOf, TABLES, type TableName } from './columns.ts';
import { csvFile, parquetFile } from './files.ts';
import { actionRows, messageRows, seatTurnRows, treatyRows } from './play.ts';
import { type EndedMatch, matchRow, seatRows } from './results.ts';

type Listed = Pick<Manifest, 'id' | 'experiment'>;

interface TablesRequest {
  dataDirectory: string;
  /** Picks the matches to write from all that are stored, which come oldest first. */
  choose(stored: Listed[]): Listed[];
  folder: string;
  csv?: boolean | undefined;
}

interface TablesReport {
  rows: Record<string, number>;
  /** Matches that are left out. */
  unfinished: number;
  damaged: number;
}

/** Replaying a match of format 1 fills in what its records lack. Where that fails, those columns stay empty. */
async function recordsOf(directory: MatchDirectory): Promise<TurnRecord[]> {
  const read = async () => Promise.all((await directory.recordedTurns()).map((turn) => directory.record(turn)));
  const records = await read();
  const isUpgraded = records.slice(-1).some(isOfFormat1) && (await directory.upgradeRecords().catch(() => false));
  return isUpgraded ? read() : records;
}

async function rowsOf(ended: EndedMatch, directory: MatchDirectory): Promise<{ [Name in TableName]: RowOf<Name>[] }> {
  const { id: match, resumedTurn: firstTurn = 1 } = ended.manifest;
  const [records, log, calls] = await Promise.all([
    recordsOf(directory),
    readSeatLog(directory),
    callRows(match, directory),
  ]);
  const play = { match, records, firstTurn, log };
  return {
    matches: [matchRow(ended)],
    seats: seatRows(ended, records[0]?.starts ?? []),
    seat_turns: seatTurnRows(play),
    actions: actionRows(play),
    calls,
    messages: messageRows(play),
    treaties: treatyRows(play),
  };
}

/** Gives a function that says how a stored match ended, or undefined while it has not. */
async function endings(dataDirectory: string): Promise<(directory: MatchDirectory) => Promise<EndedMatch | undefined>> {
  const archive = new MatchArchive(dataDirectory);
  const trials = await archive.matches();
  const boards = new Map((await new Leaderboards(archive).list()).map((board) => [board.id, board]));
  const conditions = new Map(trials.map((match) => [match.manifest.id, match.conditions]));
  const rated = new Set(resultsOf(trials).map(({ manifest }) => manifest.id));
  const voids = new Set(voidsOf(trials).map(({ manifest }) => manifest.id));
  return async (directory) => {
    const [manifest, scoreboard] = [await directory.manifest(), await directory.scoreboard()];
    if (!manifest || !scoreboard) return undefined;
    const isVoid = voids.has(manifest.id);
    if (!scoreboard.done && !isVoid) return undefined;
    const cause = isVoid ? (voidCause(manifest, scoreboard) ?? 'it was deleted before its end') : scoreboard.error;
    const board = boards.get(conditions.get(manifest.id) ?? '');
    return { manifest, scoreboard, board, isRated: rated.has(manifest.id), voidCause: cause };
  };
}

/** Writes every table, one match at a time, oldest first. */
export async function writeTables({ dataDirectory, choose, folder, csv }: TablesRequest): Promise<TablesReport> {
  const store = new MatchStore(dataDirectory, ({ experiment }) => ({ experiment }));
  const chosen = choose((await store.list()).toReversed());

  await mkdir(folder, { recursive: true });
  const files = Object.entries(TABLES).map(([name, columns]) => ({
    name: name as TableName,
    file: csv ? csvFile(join(folder, `${name}.csv`), columns) : parquetFile(join(folder, `${name}.parquet`), columns),
  }));
  const report: TablesReport = { rows: {}, unfinished: 0, damaged: store.damaged.size };
  const endingOf = await endings(dataDirectory);
  const read = ({ id }: Listed) => {
    const directory = MatchDirectory.of(dataDirectory, id);
    return endingOf(directory)
      .then((ended) => ended && rowsOf(ended, directory))
      .catch(({ message }: Error) => {
        warnOfDamage(`${message}, so match ${id} is left out`);
        return 'damaged' as const;
      });
  };
  // The next match is read from disk while this one is encoded.
  let next = chosen[0] && read(chosen[0]);
  for (const following of [...chosen.slice(1), undefined]) {
    const current = next;
    next = following && read(following);
    const rows = await current;
    if (typeof rows !== 'object') report[rows ?? 'unfinished']++;
    for (const { name, file } of files) {
      const batch = typeof rows === 'object' ? rows[name] : [];
      file.write(batch);
      report.rows[name] = (report.rows[name] ?? 0) + batch.length;
    }
  }
  for (const { file } of files) file.close();
  return report;
}
