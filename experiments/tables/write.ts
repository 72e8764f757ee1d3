import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { warnOfDamage } from '../../match/damage.ts';
import { MatchDirectory } from '../../match/directory.ts';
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

export interface TablesRequest {
  dataDirectory: string;
  /** Without it, every match. */
  experiment?: string | undefined;
  /** The ids of the only matches that may be written. */
  only?: ReadonlySet<string>;
  folder: string;
  csv?: boolean | undefined;
}

export interface TablesReport {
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
  const [rated, voids] = [resultsOf(trials), voidsOf(trials)].map(
    (some) => new Set(some.map(({ manifest }) => manifest.id)),
  );
  return async (directory) => {
    const [manifest, scoreboard] = [await directory.manifest(), await directory.scoreboard()];
    if (!manifest || !scoreboard) return undefined;
    const isVoid = voids?.has(manifest.id);
    if (!scoreboard.done && !isVoid) return undefined;
    const cause = isVoid ? (voidCause(manifest, scoreboard) ?? 'it was deleted before its end') : scoreboard.error;
    const board = boards.get(conditions.get(manifest.id) ?? '');
    return { manifest, scoreboard, board, isRated: rated?.has(manifest.id) ?? false, voidCause: cause };
  };
}

/** Writes every table, one match at a time, oldest first. */
export async function writeTables(request: TablesRequest): Promise<TablesReport> {
  const { dataDirectory, experiment, only, folder, csv } = request;
  const store = new MatchStore(dataDirectory, (manifest) => ({ experiment: manifest.experiment }));
  const all = (await store.list()).toReversed().filter(({ id }) => only?.has(id) ?? true);
  const chosen = all.filter((match) => experiment === undefined || match.experiment === experiment);
  if (chosen.length === 0) {
    const names = [...new Set(all.flatMap((match) => match.experiment ?? []))].join(', ');
    throw new Error(
      `${dataDirectory} has no match${experiment ? ` of ${experiment}` : ''}; ${names ? `choose from ${names}` : 'play one, or give --data'}`,
    );
  }

  await mkdir(folder, { recursive: true });
  const files = Object.entries(TABLES).map(([name, columns]) => ({
    name: name as TableName,
    file: csv ? csvFile(join(folder, `${name}.csv`), columns) : parquetFile(join(folder, `${name}.parquet`), columns),
  }));
  const report: TablesReport = { rows: {}, unfinished: 0, damaged: store.damaged.size };
  const endingOf = await endings(dataDirectory);
  const read = ({ id }: { id: string }) => {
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
