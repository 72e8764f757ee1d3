import { counted } from '../../lib/counted.ts';
import type { Scenario } from '../../match/scenario.ts';
import { playRulesOf, type SeatSpec } from '../../match/spec.ts';
import { type MatchArchive, oldestFirst, participants, type StoredMatch } from '../archive.ts';
import { conditionsDigestOf, conditionsOfMatch, conditionsOfSuite, differences } from '../conditions.ts';
import { hasResult, voidsOf } from '../outcome.ts';
import { type ExperimentRecord, readRecord } from '../record.ts';
import type { Pairing } from './pairings.ts';
import {
  checkPlayer,
  type EarlierMatch,
  type Experiment,
  fingerprintsOf,
  type Plan,
  type PlannedMatch,
  planSuite,
  playersOf,
} from './plan.ts';
import { earlyVerdict } from './stop-early.ts';
import { digestOf, honestlyNamed, misusesShippedName, resolveSuite, type Suite } from './suite.ts';

/** What a data directory holds of one experiment. */
export interface History {
  record?: ExperimentRecord | undefined;
  /** Oldest first. */
  matches: StoredMatch[];
  /** Results whose files cannot be read now. */
  damaged: EarlierMatch[];
}

/** An edit after which paid matches would have to be played again. */
interface Loss {
  reason: string;
  /** The value of `confirmEdit` that accepts this edit and no other. */
  confirmation: string;
}

export interface Planning {
  plan: Plan;
  /** The keys of the planned matches that have a result or are under way. */
  reused: Set<string>;
  /** Those without a result. */
  unfinished: PlannedMatch[];
  loss: Loss | undefined;
  /** What the stopping rule has settled. The plan then has no match that was not begun. */
  verdict: string | undefined;
}

/** `all` saves listing the archive again. */
export async function readHistory(archive: MatchArchive, name: string, all?: readonly StoredMatch[]): Promise<History> {
  const record = await readRecord(archive.dataDirectory, name);
  const matches = (all ?? (await archive.matches()))
    .filter(({ manifest }) => manifest.experiment === name)
    .sort(oldestFirst);
  const damaged = [...archive.damaged.keys()].flatMap((id) => record?.results?.[id] ?? []);
  return { record, matches, damaged };
}

export const teamOf = ({ players }: SeatSpec): Pairing | null =>
  players?.defuser ? { defuser: players.defuser.name, expert: players.expert?.name ?? null } : null;

/** One for each planned match. A team whose player no longer has the fingerprint in `fingerprints` is `former`. */
export function earlierMatches(
  matches: readonly StoredMatch[],
  fingerprints: ReadonlyMap<string, string>,
): EarlierMatch[] {
  const markFormer = (seat: SeatSpec): Pairing | null => {
    const team = teamOf(seat);
    const players = Object.values(seat.players ?? {});
    const former = players.some(({ name, fingerprint }) => fingerprint !== (fingerprints.get(name) ?? fingerprint));
    return team && former ? { ...team, former } : team;
  };
  const voids = new Set(voidsOf(matches));
  return [...Map.groupBy(matches, ({ manifest }) => manifest.trial.planned)].flatMap(([key, tries]) => {
    const sound = tries.find((match) => !voids.has(match));
    const { manifest } = sound ?? tries[0] ?? {};
    return manifest ? { key, seed: manifest.seed, teams: manifest.seats.map(markFormer), isVoid: !sound } : [];
  });
}

/** An upgrade must not have every match paid for again, so what the spec leaves unsaid stays as it began. */
function suiteFor({ record, matches }: History, { spec }: Experiment, scenarios: readonly Scenario[]): Suite {
  const earlier = record?.planned;
  if (earlier && record.status.phase === 'Finished' && digestOf(earlier.spec) === digestOf(spec)) return earlier.suite;
  const suite = resolveSuite(spec, scenarios);
  const latest = matches.at(-1);
  if (latest) {
    const begun = conditionsOfMatch(latest.manifest);
    const rules = { ...playRulesOf(begun), ...playRulesOf(spec.suite ?? {}) };
    const continued = { ...suite, ...rules, interfaceVersion: begun.interfaceVersion };
    if (conditionsDigestOf(continued) === latest.conditions) return continued;
  }
  if (!misusesShippedName(suite)) return suite;
  throw new Error(
    spec.suite
      ? `${suite.name} is the name of a shipped suite, and this is another suite; give it a name of its own`
      : `the shipped suite ${suite.name} needs the built-in scenario ${suite.scenario.id}; give yours another id`,
  );
}

function lossOf({ matches }: History, plan: Plan, fingerprints: ReadonlyMap<string, string>): Loss | undefined {
  const latest = matches.at(-1);
  if (!latest) return undefined;
  const players = playersOf(plan);
  const confirmation = `edit-${digestOf([plan.conditions, players.map((name) => fingerprints.get(name) ?? null)]).slice(0, 8)}`;
  const voids = new Set(voidsOf(matches));
  const paid = matches.filter((match) => match.conditions === latest.conditions && !voids.has(match));
  if (paid.length === 0) return undefined;
  if (latest.conditions !== plan.conditions) {
    const what = differences(conditionsOfSuite(plan.suite), conditionsOfMatch(latest.manifest)).join(', ');
    const reason = `the conditions have changed (${what || 'modalities'}), so ${counted(paid.length, 'paid match', 'paid matches')} cannot be reused`;
    return { reason, confirmation };
  }
  const lastPlayed = new Map(paid.flatMap((match) => participants([match])).map((player) => [player.name, player]));
  const changed = players.filter((name) => {
    const before = lastPlayed.get(name)?.fingerprint;
    return before && before !== (fingerprints.get(name) ?? before);
  });
  if (changed.length === 0) return undefined;
  const reason = `${changed.join(', ')} has played in ${latest.manifest.experiment} with other capabilities, so it would play again as a new entry`;
  return { reason, confirmation };
}

/** Throws an error that says what to change when the experiment cannot be played. */
export function planExperiment(
  experiment: Experiment,
  scenarios: readonly Scenario[],
  history: History = { matches: [], damaged: [] },
): Planning {
  const suite = honestlyNamed(suiteFor(history, experiment, scenarios));
  const conditions = conditionsDigestOf(suite);
  const fingerprints = fingerprintsOf(experiment);
  const recorded = history.record?.planned?.suite;
  const isAsRecorded = recorded && conditionsDigestOf(recorded) === conditions;
  const usable = history.matches.filter((match) => match.conditions === conditions);
  const earlier = [...(isAsRecorded ? history.damaged : []), ...earlierMatches(usable, fingerprints)];
  const plan = planSuite(suite, experiment.spec, [...new Map(earlier.map((match) => [match.key, match])).values()]);
  for (const player of playersOf(plan)) checkPlayer(experiment, suite, player);

  const planned = new Set(plan.matches.map(({ key }) => key));
  const reused = new Set(earlier.flatMap(({ key, isVoid }) => (!isVoid && planned.has(key) ? key : [])));
  const loss = lossOf(history, plan, fingerprints);
  const { stopEarly, replays, confirmEdit } = experiment.spec;
  const verdict = stopEarly ? earlyVerdict(plan, usable, replays) : undefined;
  if (verdict) plan.matches = plan.matches.filter(({ key }) => reused.has(key));
  const ended = new Set(usable.filter(hasResult).map(({ manifest }) => manifest.trial.planned));
  const unfinished = plan.matches.filter(({ key }) => !ended.has(key));
  return { plan, reused, unfinished, verdict, loss: loss?.confirmation === confirmEdit ? undefined : loss };
}

export const lossText = ({ reason, confirmation }: Loss): string =>
  `${reason}. Undo the edit, give the experiment a new name, or accept this with "meerkat run --yes" or confirmEdit: ${confirmation}`;

export const reuseText = ({ plan, reused, verdict }: Planning): string =>
  `${counted(plan.matches.length, 'match', 'matches')}: ${reused.size} reused, ${plan.matches.length - reused.size} new${verdict ? `; ${verdict}` : ''}.`;
