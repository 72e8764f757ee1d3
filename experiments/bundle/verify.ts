import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { counted } from '../../lib/counted.ts';
import { parseOrRefuse } from '../../lib/validation.ts';
import { asJson, readStored } from '../../match/damage.ts';
import { MatchDirectory } from '../../match/directory.ts';
import { inFormat } from '../../match/formats/fields.ts';
import { playRulesOf } from '../../match/spec.ts';
import { isAnchor, ROLES } from '../../seat/seats.ts';
import { MatchArchive, participants, type StoredMatch } from '../archive.ts';
import { hasResult } from '../outcome.ts';
import { type Plan, type PlannedMatch, planSuite, teamsOf } from '../planning/plan.ts';
import { leaderboardOf } from '../ratings/leaderboard.ts';
import { BUNDLE_FIELDS, BUNDLE_FILE, bundleSchema } from './format.ts';

export const isBundle = (root: string): boolean => existsSync(join(root, BUNDLE_FILE));

/** The first thing about a match that is not as its plan has it. */
function departure({ manifest }: StoredMatch, plan: Plan, planned: PlannedMatch | undefined): string | undefined {
  if (!planned) return 'place in the plan';
  const { scenario, protocols } = plan.suite;
  const seated = manifest.seats.map(({ challenger, players }) =>
    isAnchor(challenger) ? null : ROLES.map((role) => players?.[role]?.name ?? null),
  );
  const played = manifest.seats.filter(({ challenger }) => !isAnchor(challenger));
  const pairs = {
    'suite digest': [manifest.trial.suite.digest, plan.suiteDigest],
    seed: [manifest.seed, planned.seed],
    scenario: [manifest.scenario, scenario],
    'turn limit': [manifest.turns, scenario.turns],
    'set of rules': [playRulesOf(manifest), playRulesOf(plan.suite)],
    seating: [
      seated,
      teamsOf(plan.pairings, planned.seats).map((team) => (team ? ROLES.map((role) => team[role]) : null)),
    ],
    protocol: [played.map((seat) => seat.protocols), played.map(() => protocols)],
  };
  return Object.entries(pairs).find(([, [found, wanted]]) => !isDeepStrictEqual(found, wanted))?.[0];
}

/** Equal as JSON, but for the last digits of numbers, which differ between processors. */
function agree(a: unknown, b: unknown): boolean {
  if (typeof a === 'number' && typeof b === 'number') return Math.abs(a - b) < 1e-5;
  if (typeof a !== 'object' || typeof b !== 'object' || !a || !b) return a === b;
  return Object.keys({ ...a, ...b }).every((key) => agree(Reflect.get(a, key), Reflect.get(b, key)));
}

function checkAgainstPlan(matches: readonly StoredMatch[], plan: Plan): void {
  const planned = new Map(plan.matches.map((match) => [match.key, match]));
  for (const match of matches) {
    const wrong = departure(match, plan, planned.get(match.manifest.trial.planned));
    if (wrong) throw new Error(`match ${match.manifest.id} has another ${wrong} than the suite's plan gives it`);
  }
  const tries = Map.groupBy(matches, ({ manifest }) => manifest.trial.planned);
  const missing = plan.matches.filter(({ key }) => !tries.has(key)).length;
  if (missing > 0) throw new Error(`the bundle lacks ${missing} of its ${plan.matches.length} planned matches`);
  const twice = [...tries.values()].find((same) => same.filter(({ scoreboard }) => hasResult(scoreboard)).length > 1);
  if (twice)
    throw new Error(
      `matches ${twice.map(({ manifest }) => manifest.id).join(' and ')} are results of one planned match`,
    );
}

/**
 * Checks that a bundle holds its whole plan, that each result replays, and that the ratings follow from the
 * results. Throws at the first fault; gives a sentence on what was checked. `replay` throws for a false match.
 */
export async function verifyBundle(
  root: string,
  replay: (matchDirectory: string) => Promise<unknown>,
): Promise<string> {
  const bundle = parseOrRefuse(
    bundleSchema,
    await readStored(join(root, BUNDLE_FILE), asJson),
    join(root, BUNDLE_FILE),
  );
  const plan = planSuite(bundle.suite, bundle);
  if (plan.suiteDigest !== bundle.suiteDigest)
    throw new Error(`the suite in ${BUNDLE_FILE} does not have the digest stated there`);
  const archive = new MatchArchive(root, { rebuilds: false });
  const matches = await archive.matches();
  for (const damage of archive.damaged.values()) throw new Error(damage);
  checkAgainstPlan(matches, plan);
  if (!agree(bundle.players, participants(matches)))
    throw new Error(`the players in ${BUNDLE_FILE} are not those of the matches`);
  if (
    !agree(
      bundle.leaderboard,
      inFormat(BUNDLE_FIELDS[bundle.format], 'board', leaderboardOf(matches) ?? null, bundle.leaderboard),
    )
  )
    throw new Error(`the ratings in ${BUNDLE_FILE} do not follow from the matches`);

  const results = matches.filter(({ scoreboard }) => hasResult(scoreboard)).map(({ manifest }) => manifest.id);
  const queue = [...results];
  const faults: string[] = [];
  const work = async (): Promise<void> => {
    for (let id = queue.shift(); id && faults.length === 0; id = queue.shift()) {
      await replay(MatchDirectory.of(root, id).root).catch((error: Error) =>
        faults.push(`match ${id}: ${error.message}`),
      );
    }
  };
  await Promise.all(Array.from({ length: Math.min(availableParallelism(), 8) }, work));
  if (faults[0]) throw new Error(faults[0]);

  const voids = matches.length - results.length;
  return (
    `${bundle.experiment}: ${results.length} of ${plan.matches.length} planned matches replay to their results, and the ratings follow from them.` +
    (voids > 0 ? ` Not checked: ${counted(voids, 'void attempt')}.` : '')
  );
}
