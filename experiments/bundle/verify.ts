import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { scoreboardOf } from '../../engine-image/barrier/scoreboard.ts';
import { replayStored } from '../../engine-image/barrier/verify.ts';
import { Unplayable } from '../../engine-image/freeciv/errors.ts';
import { counted } from '../../lib/counted.ts';
import { parseOrRefuse } from '../../lib/validation.ts';
import { asJson, readStored } from '../../match/damage.ts';
import { MatchDirectory } from '../../match/directory.ts';
import { inFormat } from '../../match/formats/fields.ts';
import { MatchArchive, participants, type StoredMatch } from '../archive.ts';
import { hasResult } from '../outcome.ts';
import { misusesShippedName } from '../planning/suite.ts';
import { checkManifest, checkPlan, checkSuite } from './consistency.ts';
import { boardOf } from './contents.ts';
import { BUNDLE_FIELDS, BUNDLE_FILE, type Bundle, bundleSchema } from './format.ts';
import { boardOfFormat1 } from './format-1.ts';

export const isBundle = (root: string): boolean => existsSync(join(root, BUNDLE_FILE));

/** Equal as JSON, but for the last digits of numbers, which differ between processors. */
function agree(a: unknown, b: unknown): boolean {
  if (typeof a === 'number' && typeof b === 'number') return Math.abs(a - b) < 1e-5;
  if (typeof a !== 'object' || typeof b !== 'object' || !a || !b) return a === b;
  return Object.keys({ ...a, ...b }).every((key) => agree(Reflect.get(a, key), Reflect.get(b, key)));
}

function checkFigures(bundle: Bundle, matches: readonly StoredMatch[]): void {
  if (!matches.some(hasResult)) throw new Error('the bundle holds no result');
  const byFingerprint = new Map(participants(matches).map((player) => [player.fingerprint, player]));
  if (!agree(bundle.players, bundle.format === 1 ? [...byFingerprint.values()] : participants(matches)))
    throw new Error(`the players in ${BUNDLE_FILE} are not those of the matches`);
  const board = bundle.format === 1 ? boardOfFormat1(matches) : boardOf(matches, bundle);
  if (!agree(bundle.leaderboard, inFormat(BUNDLE_FIELDS[bundle.format], 'board', board, bundle.leaderboard)))
    throw new Error(`the ratings in ${BUNDLE_FILE} do not follow from the matches`);
}

/** A journal that does not replay is why some matches are void. One that replays to a result is a result. */
async function checkVoid(directory: MatchDirectory, match: StoredMatch): Promise<void> {
  const game = await replayStored(directory, match.manifest).catch((error) => {
    if (!(error instanceof Unplayable)) throw error;
  });
  if (game && hasResult({ ...match, scoreboard: scoreboardOf(game) }))
    throw new Error('it is left out as void, but its journal plays to a result');
}

function summary(bundle: Bundle, matches: readonly StoredMatch[], planned: number): string {
  const { experiment, suite, partial } = bundle;
  const results = matches.filter(hasResult);
  const attempts = Map.groupBy(matches, ({ manifest }) => manifest.trial.planned)
    .values()
    .reduce((sum, same) => sum + Math.max(...same.map(({ manifest }) => manifest.trial.attempt)), 0);
  const withdrawn = results.flatMap(({ scoreboard }) => scoreboard.rank).filter((row) => row.dnfCause === 'withdrawn');
  return [
    `${experiment}: ${results.length} of ${planned} planned matches replay to their results, and the ratings follow from them.`,
    partial && `It is only part of the suite ${suite.name}: ${counted(suite.seeds.length, 'seed')}.`,
    misusesShippedName(suite, partial) && `Its suite is named ${suite.name}, but is NOT the shipped one.`,
    attempts > results.length && `Taken on trust: why ${counted(attempts - results.length, 'attempt')} gave no result.`,
    withdrawn.length > 0 && `The organiser withdrew ${counted(withdrawn.length, 'seat')}, which no rating counts.`,
  ]
    .filter(Boolean)
    .join(' ');
}

/**
 * Checks that a bundle holds its whole plan, that each result replays, and that the ratings follow from the
 * results. Throws at the first fault; gives a sentence on what was checked. `replay` throws for a false match.
 */
export async function verifyBundle(
  root: string,
  replay: (matchDirectory: string) => Promise<unknown>,
): Promise<string> {
  const path = join(root, BUNDLE_FILE);
  const bundle = parseOrRefuse(bundleSchema, await readStored(path, asJson), path);
  checkSuite(bundle);
  const options = { rebuilds: false, modalities: bundle.suite.modalities };
  const archive = new MatchArchive(root, options);
  const matches = await archive.matches();
  for (const damage of archive.damaged.values()) throw new Error(damage);
  const directoryOf = ({ manifest }: StoredMatch): MatchDirectory => MatchDirectory.of(root, manifest.id, options);
  for (const match of matches) checkManifest(bundle, match, await directoryOf(match).reportedPlayers());
  const planned = checkPlan(bundle, matches);
  checkFigures(bundle, matches);

  const queue = [...matches];
  const faults: string[] = [];
  const work = async (): Promise<void> => {
    for (let match = queue.shift(); match && faults.length === 0; match = queue.shift()) {
      const { id } = match.manifest;
      const directory = directoryOf(match);
      await (hasResult(match) ? replay(directory.root) : checkVoid(directory, match)).catch((error: Error) =>
        faults.push(`match ${id}: ${error.message}`),
      );
    }
  };
  await Promise.all(Array.from({ length: Math.min(availableParallelism(), 8) }, work));
  if (faults[0]) throw new Error(faults[0]);
  return summary(bundle, matches, planned);
}
