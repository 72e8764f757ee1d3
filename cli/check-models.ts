import { hash } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { ifPresent } from '../lib/files.ts';
import { parseJsonOrUndefined } from '../lib/json.ts';
import { type CheckResult, checkSummary } from '../match/profile/check-result.ts';
import { rememberPlayers } from '../match/profile/known-players.ts';
import type { Profile } from '../match/profile/schema.ts';
import { printable } from './terminal.ts';

/** Equal profiles are checked, and paid for, once. */
async function checkAll(profiles: readonly Profile[]): Promise<CheckResult[]> {
  const { checkProfile } = await import('../drivers/model/check/index.ts');
  const distinct = new Map(profiles.map((profile) => [JSON.stringify(profile.spec), profile]));
  return Promise.all([...distinct.values()].map((profile) => checkProfile(profile)));
}

/**
 * With `resultFile`, a check that passed or cost anything is stored there, and is not made again for the same
 * profiles. A restart then pays nothing.
 */
export async function runChecks(profiles: readonly Profile[], resultFile?: string): Promise<CheckResult[]> {
  if (!resultFile) return checkAll(profiles);
  const digest = hash('sha256', JSON.stringify(profiles)).slice(0, 16);
  const stored = parseJsonOrUndefined((await ifPresent(readFile(resultFile, 'utf8'))) ?? '');
  if (Array.isArray(stored) && stored[0]?.digest === digest) return stored;
  const results = (await checkAll(profiles)).map((result) => ({ ...result, digest }));
  if (results.some(({ usage, problem }) => !problem || usage?.calls))
    await writeFile(resultFile, JSON.stringify(results));
  return results;
}

export const summaryLine = (result: CheckResult): string => printable(checkSummary(result));

/** Before a match: says what each model's check cost, and throws with every problem together. */
export async function checkModels(
  profiles: readonly (Profile | undefined)[],
  resultFile?: string,
): Promise<CheckResult[]> {
  const models = profiles.flatMap((profile) => (profile?.spec.model ? profile : []));
  if (models.length === 0) return [];
  console.error('meerkat: checking each model on one practice turn');
  const results = await runChecks(models, resultFile);
  const { passed = [], failed = [] } = Object.groupBy(results, ({ problem }) => (problem ? 'failed' : 'passed'));
  for (const result of passed) console.error(`meerkat: ${summaryLine(result)}`);
  if (failed.length > 0) throw new Error(failed.map(summaryLine).join('\n'));
  return passed;
}

/** The same, and keeps the players and what their checks took, for `fork` and `plan`. */
export async function checkAndRemember(
  profiles: readonly (Profile | undefined)[],
  dataDirectory: string,
): Promise<void> {
  await rememberPlayers(dataDirectory, profiles, await checkModels(profiles));
}
