import { fingerprint } from '../../match/profile/fingerprint.ts';
import type { Profile } from '../../match/profile/schema.ts';
import { ANCHOR, isAnchor, ROLES, type Role } from '../../seat/seats.ts';
import { conditionsDigestOf } from '../conditions.ts';
import { EXPERIMENT_LIMITS, type ExperimentSpec } from '../schema.ts';
import { completeSeed } from './complete.ts';
import { deal, matchesPerSeed, type SeatPlan } from './deal.ts';
import { type Pairing, pairingsOf } from './pairings.ts';
import { digestOf, type Suite, suiteDigest } from './suite.ts';

export interface Experiment {
  name: string;
  spec: ExperimentSpec;
  /** Those that are known here. A name without one is left to outside services. */
  profiles: readonly Profile[];
}

export interface PlannedMatch {
  /** The same for every attempt at it. */
  key: string;
  seed: number;
  seats: SeatPlan;
}

export interface Plan {
  suite: Suite;
  suiteDigest: string;
  /** The digest of the suite's conditions. */
  conditions: string;
  /** The roster's, and then any that only earlier matches have. */
  pairings: Pairing[];
  /** In the order of play. */
  matches: PlannedMatch[];
}

/** A planned match that has been attempted. By seat, its team, or null for an anchor. */
export interface EarlierMatch {
  key: string;
  seed: number;
  teams: (Pairing | null)[];
  /** Every attempt was void. */
  isVoid?: boolean;
}

/** One role of one seat, and the name of its player. */
export interface PlannedRole {
  seat: number;
  role: Role;
  player: string;
}

export const teamsOf = (pairings: readonly Pairing[], seats: SeatPlan): (Pairing | null)[] =>
  seats.map((index) => (index === null ? null : (pairings[index] ?? null)));

export function rolesOf({ pairings }: Plan, { seats }: PlannedMatch): PlannedRole[] {
  return teamsOf(pairings, seats).flatMap((team, seat) =>
    ROLES.flatMap((role) => (team?.[role] ? [{ seat, role, player: team[role] }] : [])),
  );
}

export const playersOf = ({ pairings }: Pick<Plan, 'pairings'>): string[] => [
  ...new Set(pairings.flatMap(({ defuser, expert, former }) => (former ? [] : expert ? [defuser, expert] : [defuser]))),
];

export const profileOf = ({ profiles }: Pick<Experiment, 'profiles'>, player: string): Profile | undefined =>
  profiles.find(({ spec }) => spec.capabilities.playerName === player);

/** By name, of the players whose profiles are known here. */
export const fingerprintsOf = ({ profiles }: Pick<Experiment, 'profiles'>): Map<string, string> =>
  new Map(profiles.map((profile) => [profile.spec.capabilities.playerName, fingerprint(profile)]));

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

const nameOfTeam = ({ defuser, expert, former = false }: Pairing): string => JSON.stringify([defuser, expert, former]);

/** Gives each earlier match's seats as indexes, and adds the teams that have left the roster to `pairings`. */
function seated(earlier: readonly EarlierMatch[], pairings: Pairing[]): PlannedMatch[] {
  const indexes = new Map(pairings.map((team, index) => [nameOfTeam(team), index]));
  const isCurrent = (team: Pairing | null): boolean => !team || (!team.former && indexes.has(nameOfTeam(team)));
  const indexOf = (team: Pairing): number => {
    const listed = isCurrent(team) ? team : { ...team, former: true };
    return indexes.getOrInsertComputed(nameOfTeam(listed), () => pairings.push(listed) - 1);
  };
  // A void match with a team that has left cannot be played again.
  return earlier
    .filter(({ isVoid, teams }) => !isVoid || teams.every(isCurrent))
    .map(({ key, seed, teams }) => ({ key, seed, seats: teams.map((team) => team && indexOf(team)) }));
}

/**
 * Keeps every earlier match of the suite's seeds, and adds the fewest that give each team every start equally often on
 * each seed. `earlier` must have been played under the suite's conditions.
 */
export function planSuite(
  suite: Suite,
  players: Pick<ExperimentSpec, 'roster' | 'anchors'>,
  earlier: readonly EarlierMatch[],
): Plan {
  const pairings = pairingsOf(suite.pairing, players);
  checkSize(pairings.length, suite.seeds.length);
  const teams = [...pairings.keys()];
  const dealt = deal(teams.length, suite.seeds.length);
  const conditions = conditionsDigestOf(suite);
  const seeds = new Set(suite.seeds);
  const onTheseSeeds = earlier.filter(({ seed }) => seeds.has(seed));
  const kept = Map.groupBy(seated(onTheseSeeds, pairings), ({ seed }) => seed);

  const keys = new Set(earlier.map(({ key }) => key));
  const plannedMatch = (seed: number, seats: SeatPlan, copy = 0): PlannedMatch => {
    const key = digestOf([conditions, seed, teamsOf(pairings, seats), copy]).slice(0, 16);
    if (keys.has(key)) return plannedMatch(seed, seats, copy + 1);
    keys.add(key);
    return { key, seed, seats };
  };

  // Teams take turns at being the newcomers' rivals.
  const extraSeats = new Map<number | null, number>();
  const matches = suite.seeds.flatMap((seed, index) => {
    const played = kept.get(seed) ?? [];
    const taken = new Set(played.map(({ seats }) => String(seats)));
    const usual = dealt[index] ?? [];
    let rest = usual.filter((seats) => !taken.has(String(seats)));
    if (rest.length + played.length !== usual.length) {
      teams.sort((a, b) => (extraSeats.get(a) ?? 0) - (extraSeats.get(b) ?? 0));
      rest = completeSeed(
        teams,
        played.map(({ seats }) => seats),
      );
      for (const team of rest.flat()) extraSeats.set(team, (extraSeats.get(team) ?? 0) + 1);
    }
    return [...played, ...rest.map((seats) => plannedMatch(seed, seats))];
  });
  return { suite, suiteDigest: suiteDigest(suite), conditions, pairings, matches };
}

/** Throws an error that says what to change when a player cannot take part. */
export function checkPlayer(experiment: Experiment, suite: Suite, player: string): void {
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

/** By player: enough services for any one of these matches, and for `parallelism` average ones. */
export function servicesNeeded(plan: Plan, matches: readonly PlannedMatch[], parallelism: number): Map<string, number> {
  const needs = new Map<string, { most: number; total: number }>();
  for (const match of matches) {
    for (const [player, { length }] of Map.groupBy(rolesOf(plan, match), (role) => role.player)) {
      const { most = 0, total = 0 } = needs.get(player) ?? {};
      needs.set(player, { most: Math.max(most, length), total: total + length });
    }
  }
  const atOnce = Math.min(parallelism, matches.length);
  return new Map(
    [...needs].map(([player, { most, total }]) => [
      player,
      Math.max(most, Math.ceil((total * atOnce) / matches.length)),
    ]),
  );
}
