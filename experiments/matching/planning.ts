import type { Scenario } from '../../match/scenario.ts';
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

/** An upgrade or an edited scenario can change a digest. Nobody asked for every match to be paid for again then. */
function planFrom(record: ExperimentRecord | undefined, experiment: Experiment, scenarios: readonly Scenario[]): Plan {
  const { spec } = experiment;
  const earlier = record?.planned;
  if (earlier && record.status.phase === 'Finished' && digestOf(earlier.spec) === digestOf(spec))
    return planSuite(earlier.suite, spec);
  const plan = planExperiment(experiment, scenarios);
  if (earlier && writtenSuite(earlier.spec) === writtenSuite(spec) && suiteDigest(earlier.suite) !== plan.suiteDigest) {
    throw new Error(
      "the scenario or meerkat's agent interface has changed since this experiment began, so new results would not compare; " +
        'undo that change, or start again under a new name',
    );
  }
  return plan;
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
