import { cp, mkdir, readdir, writeFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { readWholeJournal } from '../../engine-image/barrier/journal.ts';
import { counted } from '../../lib/counted.ts';
import { ifPresent } from '../../lib/files.ts';
import { VERSION } from '../../lib/package.ts';
import { asJson, readStored } from '../../match/damage.ts';
import { MatchDirectory } from '../../match/directory.ts';
import { MatchArchive, participants, type StoredMatch } from '../archive.ts';
import { conditionsDigestOf } from '../conditions.ts';
import { hasResult } from '../outcome.ts';
import { honestlyNamed, suiteDigest } from '../planning/suite.ts';
import { type ExperimentRecord, isUnfinished, readRecords, storedRecord } from '../record.ts';
import { boardOf, planWith } from './contents.ts';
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

type Planned = NonNullable<ExperimentRecord['planned']>;

async function recordToExport(dataDirectory: string, name: string): Promise<ExperimentRecord & { planned: Planned }> {
  const record = await storedRecord(dataDirectory, name).catch(({ message }: Error) => {
    throw new Error(`${message}; "meerkat run" writes it again, and plays no match twice`);
  });
  if (record?.planned) return { ...record, planned: record.planned };
  const names = (await readRecords(dataDirectory)).map((one) => one.name);
  throw new Error(`${dataDirectory} has no experiment ${name}; it has ${names.join(', ') || 'none'}`);
}

/** The matches of the seeds on which nothing is left to play. A finished experiment plays no void match again. */
function ofFinishedSeeds(
  matches: readonly StoredMatch[],
  { suite, spec }: Planned,
  isFinished: boolean,
): StoredMatch[] {
  const plan = planWith(matches, { ...spec, suite });
  const ended = new Set(
    matches.filter((match) => isFinished || hasResult(match)).map(({ manifest }) => manifest.trial.planned),
  );
  const open = new Set(plan.matches.filter(({ key }) => !ended.has(key)).map(({ seed }) => seed));
  const keys = new Set(plan.matches.filter(({ seed }) => !open.has(seed)).map(({ key }) => key));
  return matches.filter(({ manifest }) => keys.has(manifest.trial.planned));
}

/** Writes an experiment's finished seeds to a new folder, void attempts included. Gives a sentence on what it wrote. */
export async function exportBundle(dataDirectory: string, name: string, folder: string): Promise<string> {
  const record = await recordToExport(dataDirectory, name);
  if ((await ifPresent(readdir(folder)))?.length) throw new Error(`${folder} is not empty; name a new folder`);
  const archive = new MatchArchive(dataDirectory);
  const stored = await archive.matches();
  for (const [id, damage] of archive.damaged) {
    if (record.results?.[id]) throw new Error(`match ${id} cannot be exported: ${damage}`);
  }

  const { planned, status } = record;
  const conditions = conditionsDigestOf(planned.suite);
  const own = stored.filter((match) => match.manifest.experiment === name && match.conditions === conditions);
  const matches = ofFinishedSeeds(own, planned, status.phase === 'Finished');
  if (!matches.some(hasResult)) throw new Error(`${name} has no finished seed to export (${status.message})`);
  const seeds = planned.suite.seeds.filter((seed) => matches.some(({ manifest }) => manifest.seed === seed));
  const partial = seeds.length < planned.suite.seeds.length;
  if (
    partial &&
    matches.some(({ manifest }) => manifest.trial.suite.digest === status.suiteDigest) &&
    isUnfinished(record)
  ) {
    throw new Error(
      `the matches that ${name} played before the upgrade would give its other seeds away; finish it first`,
    );
  }

  for (const match of matches.filter(hasResult)) {
    await checkEvidence(MatchDirectory.of(dataDirectory, match.manifest.id), match);
  }
  await mkdir(folder, { recursive: true });
  for (const { manifest } of matches) {
    await copyEvidence(MatchDirectory.of(dataDirectory, manifest.id), MatchDirectory.of(folder, manifest.id));
  }
  const suite = { ...honestlyNamed(planned.suite), seeds };
  const { roster, anchors, reference } = planned.spec;
  const header = {
    format: BUNDLE_FORMAT,
    meerkat: VERSION,
    experiment: name,
    suite,
    suiteDigest: suiteDigest(suite),
    partial,
    roster,
    anchors,
    reference,
    players: participants(matches),
  };
  const bundle: Bundle = { ...header, leaderboard: boardOf(matches, header) };
  // Last, so that a folder that has it is whole.
  await writeFile(join(folder, BUNDLE_FILE), `${JSON.stringify(bundle, null, 2)}\n`);

  const leftOut = own.filter(hasResult).length - matches.filter(hasResult).length;
  return (
    `wrote ${counted(matches.length, 'match', 'matches')} on ${seeds.length} of ${counted(planned.suite.seeds.length, 'seed')} to ${folder}; the bundle gives those seeds away` +
    (leftOut > 0
      ? `. Left out: ${counted(leftOut, 'result')} on seeds that are unfinished or no longer in the suite`
      : '')
  );
}
