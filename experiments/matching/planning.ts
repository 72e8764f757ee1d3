import type { Scenario } from '../../match/scenario.ts';
import { playRulesOf } from '../../match/spec.ts';
import { type Experiment, type Plan, planExperiment, planSuite, servicesNeeded } from '../planning/plan.ts';
import { digestOf, suiteDigest } from '../planning/suite.ts';
import type { ExperimentRecord } from '../record.ts';
import type { ExperimentSpec } from '../schema.ts';

export interface Planning {
  plan: Plan | undefined;
  needs: ReadonlyMap<string, number>;
  /** Why there is no plan. */
  fault?: string;
}

const writtenSuite = ({ suite, shippedSuite }: ExperimentSpec): string => digestOf({ suite, shippedSuite });

/** An experiment goes on under the suite that it began with: an upgrade must not have every match paid for again. */
function planFrom(record: ExperimentRecord | undefined, experiment: Experiment, scenarios: readonly Scenario[]): Plan {
  const { spec } = experiment;
  const earlier = record?.planned;
  if (earlier && record.status.phase === 'Finished' && digestOf(earlier.spec) === digestOf(spec))
    return planSuite(earlier.suite, spec);
  const plan = planExperiment(experiment, scenarios);
  if (!earlier) return plan;
  const begunWith = { ...plan.suite, interfaceVersion: earlier.suite.interfaceVersion };
  // Rules that the suite leaves unsaid stay as they were, even if their defaults have changed.
  const suite = { ...begunWith, ...playRulesOf(earlier.suite), ...playRulesOf(spec.suite ?? {}) };
  if (suiteDigest(suite) === suiteDigest(earlier.suite)) return planSuite(suite, spec);
  if (writtenSuite(earlier.spec) !== writtenSuite(spec)) return plan;
  throw new Error(
    'the scenario has changed since this experiment began, so new results would not compare; ' +
      'undo that change, or start again under a new name',
  );
}

export function planningOf(
  record: ExperimentRecord | undefined,
  experiment: Experiment,
  scenarios: readonly Scenario[],
): Planning {
  try {
    const plan = planFrom(record, experiment, scenarios);
    return { plan, needs: servicesNeeded(plan, experiment.spec.parallelism) };
  } catch (error) {
    return { plan: undefined, needs: new Map(), fault: (error as Error).message };
  }
}
