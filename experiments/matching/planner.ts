import { LRUCache } from 'lru-cache';
import type { Scenario } from '../../match/scenario.ts';
import { type History, lossText, planExperiment } from '../planning/history.ts';
import { type Experiment, fingerprintsOf, type Plan, servicesNeeded } from '../planning/plan.ts';
import { digestOf } from '../planning/suite.ts';

export interface CurrentPlan {
  plan: Plan | undefined;
  /** Why there is no plan. */
  fault?: string;
  verdict?: string | undefined;
  /** By player, the services that the parallelism takes. */
  needs: ReadonlyMap<string, number>;
  fingerprints: ReadonlyMap<string, string>;
}

/** Plans each experiment again only when it is edited, a match appears that its plan lacks, or a result may stop it. */
export class Planner {
  private readonly scenarios: readonly Scenario[];
  private readonly planned = new LRUCache<string, { of: string; keys: Set<string>; current: CurrentPlan }>({
    max: 256,
  });

  constructor(scenarios: readonly Scenario[]) {
    this.scenarios = scenarios;
  }

  planOf(experiment: Experiment, history: History): CurrentPlan {
    const { name, spec, profiles } = experiment;
    const results = spec.stopEarly ? history.matches.filter(({ scoreboard }) => scoreboard?.done).length : 0;
    const of = digestOf([
      spec,
      results,
      profiles.map((profile) => profile.spec),
      history.record?.status.phase === 'Finished',
    ]);
    const attempted = history.matches.map(({ manifest }) => manifest.trial.planned);
    const known = this.planned.get(name);
    if (known?.of === of && attempted.every((key) => known.keys.has(key))) return known.current;
    const current = this.plan(experiment, history);
    const keys = new Set([...attempted, ...(current.plan?.matches.map(({ key }) => key) ?? [])]);
    this.planned.set(name, { of, keys, current });
    return current;
  }

  private plan(experiment: Experiment, history: History): CurrentPlan {
    const fingerprints = fingerprintsOf(experiment);
    try {
      const { plan, unfinished, verdict, loss } = planExperiment(experiment, this.scenarios, history);
      if (loss) throw new Error(lossText(loss));
      const needs = servicesNeeded(plan, unfinished, experiment.spec.parallelism);
      for (const { spec } of experiment.profiles) if (spec.image) needs.delete(spec.capabilities.playerName);
      return { plan, verdict, fingerprints, needs };
    } catch (error) {
      return { plan: undefined, fingerprints, needs: new Map(), fault: (error as Error).message };
    }
  }
}
