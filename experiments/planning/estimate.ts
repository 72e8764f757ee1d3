import { capabilitiesSchema } from '../../match/profile/capabilities.ts';
import { type Experiment, type Plan, profileOf, rolesOf, servicesNeeded } from './plan.ts';

export interface PlayerEstimate {
  player: string;
  playedBy: 'model' | 'policy' | 'outside';
  /** A role of one seat in one match counts once. */
  roles: number;
  services: number;
  modelCalls: { least: number; most: number };
}

const DEFAULT_STEPS = capabilitiesSchema.parse({ playerName: 'any' }).stepsPerTurn;

/**
 * If every match runs to its turn limit and none is replayed. A defuser calls its model at least once a turn, and
 * an expert only when asked. An outside player is taken to be a model with the default capabilities.
 */
export function estimate(experiment: Experiment, plan: Plan): PlayerEstimate[] {
  const { turns } = plan.suite.scenario;
  const services = servicesNeeded(plan, plan.matches, experiment.spec.parallelism);
  const parts = plan.matches.flatMap((match) => rolesOf(plan, match));
  const byPlayer = [...Map.groupBy(parts, ({ player }) => player)].sort(([a], [b]) => (a < b ? -1 : 1));
  return byPlayer.map(([player, own]) => {
    const spec = profileOf(experiment, player)?.spec;
    const playedBy = spec ? (spec.model ? 'model' : 'policy') : 'outside';
    const modelTurns = playedBy === 'policy' ? 0 : turns;
    const least = modelTurns * own.filter(({ role }) => role === 'defuser').length;
    const most = modelTurns * own.length * (spec?.capabilities.stepsPerTurn ?? DEFAULT_STEPS);
    return { player, playedBy, roles: own.length, services: services.get(player) ?? 0, modelCalls: { least, most } };
  });
}
