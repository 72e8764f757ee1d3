// Publishes the pages as static files.

import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { MatchArchive } from '../../experiments/archive.ts';
import { Leaderboards } from '../../experiments/ratings/boards.ts';
import { leaderboardCsv } from '../../experiments/ratings/csv.ts';
import type { Leaderboard } from '../../experiments/ratings/leaderboard.ts';
import { type ExperimentRecord, isKeptSecret, isUnfinished, readRecords } from '../../experiments/record.ts';
import { writeTables } from '../../experiments/tables/write.ts';
import { inBatches } from '../../lib/batches.ts';
import { ifPresent } from '../../lib/files.ts';
import { DamagedFile, warnOfDamage } from '../../match/damage.ts';
import { MatchDirectory } from '../../match/directory.ts';
import type { Manifest } from '../../match/manifest.ts';
import { MatchStore } from '../../match/store.ts';
import { storedScoreboard } from '../../match/stored-scoreboard.ts';
import { copyAssets } from '../assets.ts';
import { experimentPage } from '../experiment.tsx';
import { entryPage } from '../leaderboard/entry.tsx';
import { boardKey } from '../leaderboard/figures.tsx';
import { leaderboardPage, type Studies } from '../leaderboard/index.tsx';
import { listPage } from '../list.tsx';
import { scoreboardPage } from '../match/index.tsx';
import { isLive, publicExperiment, type Summary, storedSummary } from '../summary.ts';
import { PATHS, SiteFiles } from './files.ts';
import { writeMatch } from './match.ts';

interface SiteOptions {
  dataDirectory: string;
  out: string;
  /** Only this experiment's leaderboard and matches. */
  experiment?: string | undefined;
  transcripts: boolean;
  /** Whether a match that is not done has been deleted, so that nobody plays on in its world. */
  isDeleted(id: string): boolean;
  onMatch(done: number, all: number): void;
}

interface Stored {
  manifest: Manifest;
  directory: MatchDirectory;
  summary: Summary;
}

/** Newest first. */
async function readMatches({ dataDirectory, isDeleted }: SiteOptions, records: ExperimentRecord[]): Promise<Stored[]> {
  const finished = records.filter((record) => !isUnfinished(record)).map(({ name }) => name);
  const stored = await new MatchStore(dataDirectory, (manifest) => ({ manifest })).list();
  const matches = await inBatches(stored, 64, async ({ id, manifest }): Promise<Stored[]> => {
    const directory = MatchDirectory.of(dataDirectory, id);
    const scoreboard = await storedScoreboard(directory, manifest).catch(({ message }) => warnOfDamage(message));
    if (!scoreboard) return [];
    const stopped = !scoreboard.done && (isDeleted(id) || finished.includes(manifest.experiment ?? ''));
    return [{ manifest, directory, summary: { ...storedSummary(manifest, scoreboard), stopped } }];
  });
  return matches.flat();
}

async function writeBoard(site: SiteFiles, board: Leaderboard, studies: Omit<Studies, 'board'>): Promise<void> {
  const key = boardKey(board);
  await site.page(PATHS.board(key), leaderboardPage({ ...studies, board }));
  await site.write(PATHS.ratings(key, 'json'), JSON.stringify([board]));
  await site.write(PATHS.ratings(key, 'csv'), leaderboardCsv([board]));
  for (const entry of board.entries) await site.page(PATHS.entry(key, entry.id), entryPage(board, entry));
}

/** Gives the files' names. */
async function publishTables({ dataDirectory, out }: SiteOptions, open: Stored[]): Promise<string[]> {
  if (open.length === 0) return [];
  const folder = join(out, 'tables');
  const ids = new Set(open.map(({ manifest }) => manifest.id));
  await writeTables({ dataDirectory, folder, choose: (stored) => stored.filter(({ id }) => ids.has(id)) });
  return readdir(folder);
}

/** Gives how many matches it has published in full, and of how many it shows the scoreboard alone. */
export async function writeSite(options: SiteOptions): Promise<{ published: number; withheld: number }> {
  const { dataDirectory, out, experiment, transcripts } = options;
  if ((await ifPresent(readdir(out)))?.length) throw new Error(`${out} is not empty; name a new folder`);
  const records = await readRecords(dataDirectory);
  const everything = await readMatches(options, records);
  const boards = await new Leaderboards(new MatchArchive(dataDirectory)).list({ word: experiment, isPublic: true });
  // A leaderboard may draw on the matches of other experiments, and links to them.
  const names = new Set([experiment, ...boards.flatMap(({ experiments }) => experiments)]);
  const isChosen = (name: string | undefined): boolean =>
    experiment === undefined || (name !== undefined && names.has(name));
  const matches = everything.filter(({ manifest }) => isChosen(manifest.experiment));
  if (matches.length === 0) throw new Error(`${dataDirectory} has no match to publish; play one, or give --data`);

  const site = new SiteFiles(out);
  const worldsInPlay = new Set(
    everything.filter(({ summary }) => isLive(summary)).map(({ manifest }) => manifest.seed),
  );
  const open: Stored[] = [];
  for (const [index, match] of matches.entries()) {
    const { manifest, directory, summary } = match;
    options.onMatch(index, matches.length);
    if (worldsInPlay.has(manifest.seed) || (await isKeptSecret(dataDirectory, manifest))) {
      await site.page(PATHS.match(manifest.id), scoreboardPage(summary));
      continue;
    }
    await writeMatch(site, directory, manifest, summary, transcripts).then(
      () => open.push(match),
      (error) => {
        if (!(error instanceof DamagedFile)) throw error;
        warnOfDamage(`${error.message}, so the site shows only its match's scoreboard`);
        return site.page(PATHS.match(manifest.id), scoreboardPage(summary));
      },
    );
  }

  const experiments = records
    .filter(({ name }) => isChosen(name))
    .map((record) => publicExperiment(record, dataDirectory));
  const tables = await publishTables(options, open);
  const studies = { boards, experiments, tables };
  for (const board of boards) await writeBoard(site, board, studies);
  for (const one of experiments) {
    const board = boards.find(({ experiments }) => experiments.includes(one.name));
    await site.page(PATHS.experiment(one.name), experimentPage(one, [], board));
  }
  await site.page(PATHS.studies(), leaderboardPage({ ...studies, board: boards[0] }));
  const summaries = matches.map(({ summary }) => summary);
  const list = {
    matches: summaries,
    query: {},
    experiments: experiments.map(({ name }) => name),
    page: 1,
    pages: 1,
    total: matches.length,
  };
  await copyAssets(join(out, 'assets'));
  await site.page(PATHS.list(), listPage(list));
  return { published: open.length, withheld: matches.length - open.length };
}
