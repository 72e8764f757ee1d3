import { cp, mkdir, readdir, writeFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { ifPresent } from '../../lib/files.ts';
import { VERSION } from '../../lib/package.ts';
import { MatchDirectory } from '../../match/directory.ts';
import { MatchArchive, participants } from '../archive.ts';
import { planSuite } from '../planning/plan.ts';
import { leaderboardOf } from '../ratings/leaderboard.ts';
import { readRecords } from '../record.ts';
import { BUNDLE_FILE, BUNDLE_FORMAT, type Bundle } from './format.ts';

/** What a replay is checked against. Transcripts, saves, views and videos stay behind. */
async function copyEvidence(from: MatchDirectory, to: MatchDirectory): Promise<void> {
  const records = (await from.recordedTurns()).map(from.recordPath);
  const files = [
    from.manifestPath(),
    from.journalPath(),
    from.scoreboardPath(),
    from.reportedPlayersPath(),
    from.recapPath(),
  ];
  for (const file of [...files, ...records]) await ifPresent(cp(file, to.path(relative(from.root, file))));
}

/** Writes a finished experiment to a new folder, void attempts included. Gives the number of matches. */
export async function exportBundle(dataDirectory: string, name: string, folder: string): Promise<number> {
  const records = await readRecords(dataDirectory);
  const record = records.find((one) => one.name === name);
  if (!record?.planned) {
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
  const stored = await new MatchArchive(dataDirectory).matches();
  const matches = stored.filter(({ manifest }) => manifest.experiment === name && keys.has(manifest.trial.planned));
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
