import { compareText } from '../../lib/names.ts';
import type { Scenario } from '../../match/scenario.ts';
import type { PlayRules } from '../../match/spec.ts';
import { playRulesOf } from '../../match/spec.ts';
import type { MatchArchive, StoredMatch } from '../archive.ts';
import { type Experiment, type Plan, planExperiment, planSuite, servicesNeeded } from '../planning/plan.ts';
import { digestOf, suiteDigest } from '../planning/suite.ts';
import type { ExperimentRecord } from '../record.ts';
import { readRecord } from '../record.ts';
import type { ExperimentSpec } from '../schema.ts';

export interface Planning {
  plan: Plan | undefined;
  needs: ReadonlyMap<string, number>;
  /** Why there is no plan. */
  fault?: string;
}

export interface History {
  record: ExperimentRecord | undefined;
  /** The experiment's oldest match; looked for only when it has no record. */
  first?: StoredMatch | undefined;
}

export async function readHistory(archive: MatchArchive, name: string): Promise<History> {
  const record = await readRecord(archive.dataDirectory, name);
  if (record) return { record };
  const own = (await archive.matches()).filter(({ manifest }) => manifest.experiment === name);
  return { record, first: own.sort((a, b) => compareText(a.manifest.createdAt, b.manifest.createdAt))[0] };
}

const writtenSuite = ({ suite, shippedSuite }: ExperimentSpec): string => digestOf({ suite, shippedSuite });

/** What an experiment has been played under so far: by its record, or if that is lost, by its first match. */
function begunUnder({
  record,
  first,
}: History): (PlayRules & { interfaceVersion: number; digest: string }) | undefined {
  const suite = record?.planned?.suite;
  if (suite) return { ...suite, digest: suiteDigest(suite) };
  return first && { ...first.manifest, digest: first.manifest.trial.suite.digest };
}

/** An experiment goes on under the suite that it began with: an upgrade must not have every match paid for again. */
function planFrom(history: History, experiment: Experiment, scenarios: readonly Scenario[]): Plan {
  const { spec } = experiment;
  const { record } = history;
  const earlier = record?.planned;
  if (earlier && record.status.phase === 'Finished' && digestOf(earlier.spec) === digestOf(spec))
    return planSuite(earlier.suite, spec);
  const plan = planExperiment(experiment, scenarios);
  const begun = begunUnder(history);
  if (!begun) return plan;
  // Rules that the suite leaves unsaid stay as they were, even if their defaults have changed.
  const rules = { ...playRulesOf(begun), ...playRulesOf(spec.suite ?? {}) };
  const suite = { ...plan.suite, ...rules, interfaceVersion: begun.interfaceVersion };
  if (suiteDigest(suite) === begun.digest) return planSuite(suite, spec);
  if (!earlier || writtenSuite(earlier.spec) !== writtenSuite(spec)) return plan;
  throw new Error(
    'the scenario has changed since this experiment began, so new results would not compare; ' +
      'undo that change, or start again under a new name',
  );
}

export function planningOf(history: History, experiment: Experiment, scenarios: readonly Scenario[]): Planning {
  try {
    const plan = planFrom(history, experiment, scenarios);
    return { plan, needs: servicesNeeded(plan, experiment.spec.parallelism) };
  } catch (error) {
    return { plan: undefined, needs: new Map(), fault: (error as Error).message };
  }
}
