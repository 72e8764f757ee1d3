import type { Profile } from '../../match/profile/schema.ts';
import type { Scenario } from '../../match/scenario.ts';
import { ANCHOR, isAnchor, ROLES, type Role } from '../../seat/seats.ts';
import { EXPERIMENT_LIMITS, type ExperimentSpec } from '../schema.ts';
import { deal, matchesPerSeed, type SeatPlan } from './deal.ts';
import { type Pairing, pairingsOf } from './pairings.ts';
import { digestOf, resolveSuite, type Suite, suiteDigest } from './suite.ts';

export interface Experiment {
  name: string;
  spec: ExperimentSpec;
  /** Those that are known here. A name without one is left to outside services. */
  profiles: readonly Profile[];
}

export interface PlannedMatch {
  /** Follows from who sits where in which world, so an edited experiment keeps the matches that it still plans. */
  key: string;
  seed: number;
  seats: SeatPlan;
}

export interface Plan {
  suite: Suite;
  suiteDigest: string;
  pairings: Pairing[];
  matches: PlannedMatch[];
}

/** One role of one seat, and the name of its player. */
export interface Part {
  seat: number;
  role: Role;
  player: string;
}

export const teamsOf = (pairings: readonly Pairing[], seats: SeatPlan): (Pairing | undefined)[] =>
  seats.map((index) => (index === null ? undefined : pairings[index]));

export function partsOf({ pairings }: Plan, { seats }: PlannedMatch): Part[] {
  return teamsOf(pairings, seats).flatMap((team, seat) =>
    ROLES.flatMap((role) => (team?.[role] ? [{ seat, role, player: team[role] }] : [])),
  );
}

export const playersOf = ({ pairings }: Plan): string[] => [
  ...new Set(pairings.flatMap(({ defuser, expert }) => (expert ? [defuser, expert] : [defuser]))),
];

export const profileOf = ({ profiles }: Experiment, player: string): Profile | undefined =>
  profiles.find(({ spec }) => spec.capabilities.playerName === player);

function checkSize(pairings: number, seeds: number): void {
  const { pairings: mostPairings, matches: mostMatches } = EXPERIMENT_LIMITS;
  if (pairings > mostPairings) {
    throw new Error(`the roster makes ${pairings} pairings, and the limit is ${mostPairings}; shorten it`);
  }
  const matches = matchesPerSeed(pairings) * seeds;
  if (matches > mostMatches) {
    throw new Error(`the plan has ${matches} matches, and the limit is ${mostMatches}; use fewer seeds or players`);
  }
}

export function planSuite(suite: Suite, players: Pick<ExperimentSpec, 'roster' | 'anchors'>): Plan {
  const pairings = pairingsOf(suite.pairing, players);
  checkSize(pairings.length, suite.seeds.length);
  const digest = suiteDigest(suite);
  const matches = deal(pairings.length, suite.seeds.length).flatMap((seatings, world) =>
    seatings.map((seats) => ({
      // The seed's place, not its value, which could be found again from the key by trying them all.
      key: digestOf([digest, world, teamsOf(pairings, seats)]).slice(0, 16),
      seed: suite.seeds[world] ?? 0,
      seats,
    })),
  );
  return { suite, suiteDigest: digest, pairings, matches };
}

function checkPlayer(experiment: Experiment, suite: Suite, player: string): void {
  if (isAnchor(player)) throw new Error(`${ANCHOR} is no player: it fills the seats that are left over; remove it`);
  const { modalities, model } = profileOf(experiment, player)?.spec ?? {};
  const lacking = suite.modalities.find((modality) => modalities && !modalities.includes(modality));
  if (lacking) {
    throw new Error(
      `the suite needs ${lacking} input, which is not among the modalities of ${player}; add it there, or drop the player`,
    );
  }
  if (experiment.spec.spendingCapUsd !== undefined && model && !model.prices) {
    throw new Error(`spendingCapUsd cannot count what ${player} spends; add model.prices to that Player`);
  }
}

/** Throws an error that says what to change when the experiment cannot be played. */
export function planExperiment(experiment: Experiment, scenarios: readonly Scenario[]): Plan {
  const plan = planSuite(resolveSuite(experiment.spec, scenarios), experiment.spec);
  for (const player of playersOf(plan)) checkPlayer(experiment, plan.suite, player);
  return plan;
}

/** By player: enough services for any one match, and for `parallelism` average ones. */
export function servicesNeeded(plan: Plan, parallelism: number): Map<string, number> {
  const needs = new Map<string, { most: number; total: number }>();
  for (const match of plan.matches) {
    for (const [player, { length }] of Map.groupBy(partsOf(plan, match), (part) => part.player)) {
      const { most = 0, total = 0 } = needs.get(player) ?? {};
      needs.set(player, { most: Math.max(most, length), total: total + length });
    }
  }
  const atOnce = Math.min(parallelism, plan.matches.length);
  return new Map(
    [...needs].map(([player, { most, total }]) => [
      player,
      Math.max(most, Math.ceil((total * atOnce) / plan.matches.length)),
    ]),
  );
}
