import { cp, mkdir, readdir, writeFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { readWholeJournal } from '../../engine-image/barrier/journal.ts';
import { counted } from '../../lib/counted.ts';
import { ifPresent } from '../../lib/files.ts';
import { VERSION } from '../../lib/package.ts';
import { asJson, readStored } from '../../match/damage.ts';
import { MatchDirectory } from '../../match/directory.ts';
import type { StoredMatch } from '../archive.ts';
import { MatchArchive, participants } from '../archive.ts';
import { hasResult } from '../outcome.ts';
import { planSuite } from '../planning/plan.ts';
import { leaderboardOf } from '../ratings/leaderboard.ts';
import { readRecords, storedRecord } from '../record.ts';
import { BUNDLE_FILE, BUNDLE_FORMAT, type Bundle } from './format.ts';

/** Throws, naming the match, unless its result can be replayed. Reading rebuilds what follows from the journal. */
async function checkEvidence(from: MatchDirectory, { manifest }: StoredMatch): Promise<void> {
  try {
    await readWholeJournal(from);
    await from.reportedPlayers();
    for (const turn of await from.recordedTurns()) await from.record(turn);
  } catch (error) {
    throw new Error(`match ${manifest.id} cannot be exported: ${(error as Error).message}`);
  }
}

/** What a replay is checked against. Transcripts, saves, views and videos stay behind. */
async function copyEvidence(from: MatchDirectory, to: MatchDirectory): Promise<void> {
  const records = (await from.recordedTurns()).map(from.recordPath);
  const recap = await readStored(from.recapPath(), asJson).then(
    () => [from.recapPath()],
    () => [],
  );
  const files = [from.manifestPath(), from.journalPath(), from.scoreboardPath(), from.reportedPlayersPath()];
  for (const file of [...files, ...recap, ...records]) await ifPresent(cp(file, to.path(relative(from.root, file))));
}

/** Writes a finished experiment to a new folder, void attempts included. Gives the number of matches. */
export async function exportBundle(dataDirectory: string, name: string, folder: string): Promise<number> {
  const record = await storedRecord(dataDirectory, name).catch(({ message }: Error) => {
    throw new Error(`${message}; "meerkat run" writes it again, and plays no match twice`);
  });
  if (!record?.planned) {
    const records = await readRecords(dataDirectory);
    throw new Error(
      `${dataDirectory} has no experiment ${name}; it has ${records.map((one) => one.name).join(', ') || 'none'}`,
    );
  }
  if (record.status.phase !== 'Finished') {
    throw new Error(
      `${name} is not finished (${record.status.message}), and a bundle would give its seeds away; finish it first`,
    );
  }
  if ((await ifPresent(readdir(folder)))?.length) throw new Error(`${folder} is not empty; name a new folder`);

  const { suite, spec } = record.planned;
  const plan = planSuite(suite, spec);
  const keys = new Set(plan.matches.map(({ key }) => key));
  const archive = new MatchArchive(dataDirectory);
  const stored = await archive.matches();
  for (const [id, damage] of archive.damaged) {
    if (record.results?.[id]) throw new Error(`match ${id} cannot be exported: ${damage}`);
  }
  const matches = stored.filter(({ manifest }) => manifest.experiment === name && keys.has(manifest.trial.planned));
  const lacking = keys.size - new Set(matches.map(({ manifest }) => manifest.trial.planned)).size;
  if (lacking > 0)
    throw new Error(
      `${counted(lacking, 'match', 'matches')} of ${name} cannot be found or read; "meerkat run" says more`,
    );
  for (const match of matches.filter(({ scoreboard }) => hasResult(scoreboard))) {
    await checkEvidence(MatchDirectory.of(dataDirectory, match.manifest.id), match);
  }
  await mkdir(folder, { recursive: true });
  for (const { manifest } of matches) {
    await copyEvidence(MatchDirectory.of(dataDirectory, manifest.id), MatchDirectory.of(folder, manifest.id));
  }
  const bundle: Bundle = {
    format: BUNDLE_FORMAT,
    meerkat: VERSION,
    experiment: name,
    suite,
    suiteDigest: plan.suiteDigest,
    roster: spec.roster,
    anchors: spec.anchors,
    players: participants(matches),
    leaderboard: leaderboardOf(matches) ?? null,
  };
  // Last, so that a folder that has it is whole.
  await writeFile(join(folder, BUNDLE_FILE), `${JSON.stringify(bundle, null, 2)}\n`);
  return matches.length;
}
