import { compareText } from '../../lib/names.ts';
import { capabilitiesSchema } from '../../match/profile/capabilities.ts';
import { fingerprint } from '../../match/profile/fingerprint.ts';
import { knownPlayer } from '../../match/profile/known-players.ts';
import type { Profile } from '../../match/profile/schema.ts';
import type { Role } from '../../seat/seats.ts';
import type { StoredMatch } from '../archive.ts';
import { hasResult } from '../outcome.ts';
import type { Planning } from '../planning/history.ts';
import { type Experiment, type Plan, playersOf, profileOf, rolesOf, servicesNeeded } from '../planning/plan.ts';
import { isOutside } from '../ratings/entries.ts';
import { type Range, rangeOf, sumOf } from './range.ts';
import { type PlayedRole, type RoleUse, roleUse } from './role-use.ts';

/** Of the new matches alone. */
interface PlayerForecast {
  player: string;
  playedBy: 'model' | 'policy' | 'agent' | 'outside';
  /** A role of one seat in one match counts once. */
  roles: number;
  services: number;
  modelCalls: { least: number; most: number };
  /** Null where meerkat cannot know: a model with no prices, an agent, or an outside player. */
  costUsd: Range | null;
  /** Its own time, summed over its roles. */
  hours: Range;
  basis: RoleUse['basis'];
}

/** For the new matches, if each runs to its turn limit and none is replayed. */
export interface Forecast {
  players: PlayerForecast[];
  /** Of the players whose cost is known. */
  costUsd: Range;
  /** From start to end, at the experiment's parallelism. */
  hours: Range;
}

const DEFAULT_STEPS = capabilitiesSchema.parse({ playerName: 'any' }).stepsPerTurn;
const NOTHING = rangeOf(() => 0);
const FREE: RoleUse = { basis: 'curves', costUsd: NOTHING, seconds: NOTHING };
/** The engine's own time, as the `short-match` and `arena` benchmarks have it. */
const ENGINE_SECONDS = { start: 1.5, turn: { low: 0.02, expected: 0.1, high: 0.4 } };
/** A turn waits for whichever seat is slowest in it, which takes longer than the slowest seat's mean. */
const WAITING = { low: 1, expected: 1.25, high: 1.5 };

function playedBy(profile: Profile | undefined): PlayerForecast['playedBy'] {
  if (!profile) return 'outside';
  return profile.spec.model ? 'model' : profile.spec.policy ? 'policy' : 'agent';
}

function playedRoles(
  stored: readonly StoredMatch[],
  plan: Plan,
  name: string,
  role: Role,
  print?: string,
): PlayedRole[] {
  return stored.filter(hasResult).flatMap(({ manifest, scoreboard, conditions }) =>
    scoreboard.rank.flatMap(({ seat, reported, dnf }) => {
      const spec = manifest.seats[seat];
      const [player, usage] = [spec?.players?.[role], reported?.[role]];
      if (!spec || player?.name !== name || !usage || dnf) return [];
      const isSame = print ? player.fingerprint === print && !isOutside(spec, role) : isOutside(spec, role);
      return isSame
        ? { usage, seed: manifest.seed, turns: manifest.turns, isAlike: conditions === plan.conditions }
        : [];
    }),
  );
}

/** `stored` is every match of the data directory, since a player's use in any experiment says something. */
export async function forecastOf(
  experiment: Experiment,
  { plan, reused }: Planning,
  stored: readonly StoredMatch[],
  dataDirectory: string,
): Promise<Forecast> {
  const { turns } = plan.suite.scenario;
  const matches = plan.matches.filter(({ key }) => !reused.has(key));
  const seeds = new Set(matches.map(({ seed }) => seed)).size || 1;
  const rolesByMatch = matches.map((match) => rolesOf(plan, match));
  const rolesByPlayer = Map.groupBy(rolesByMatch.flat(), ({ player }) => player);
  const services = servicesNeeded(plan, matches, experiment.spec.parallelism);

  const uses = new Map<string, Record<Role, RoleUse>>();
  const players: PlayerForecast[] = [];
  for (const player of playersOf(plan).sort(compareText)) {
    const profile = profileOf(experiment, player);
    const kind = playedBy(profile);
    const print = profile && fingerprint(profile);
    const { check } = print ? await knownPlayer(dataDirectory, print) : {};
    const useAs = (role: Role): RoleUse =>
      kind === 'policy'
        ? FREE
        : roleUse({ profile, role, turns, seeds, check, played: playedRoles(stored, plan, player, role, print) });
    const use = { defuser: useAs('defuser'), expert: useAs('expert') };
    uses.set(player, use);

    const roles = rolesByPlayer.get(player) ?? [];
    const own = roles.map(({ role }) => use[role]);
    const costs = own.flatMap(({ costUsd }) => costUsd ?? []);
    const seconds = sumOf(own.map(({ seconds }) => seconds));
    const modelTurns = kind === 'policy' ? 0 : turns;
    players.push({
      player,
      playedBy: kind,
      roles: roles.length,
      services: services.get(player) ?? 0,
      modelCalls: {
        least: modelTurns * roles.filter(({ role }) => role === 'defuser').length,
        most: modelTurns * roles.length * (profile?.spec.capabilities.stepsPerTurn ?? DEFAULT_STEPS),
      },
      costUsd: (kind === 'model' || kind === 'policy') && costs.length === own.length ? sumOf(costs) : null,
      hours: rangeOf((bound) => seconds[bound] / 3600),
      basis: (own[0] ?? use.defuser).basis,
    });
  }

  const lengths = rolesByMatch.map((roles) => {
    const seats = [...Map.groupBy(roles, ({ seat }) => seat).values()].map((team) =>
      sumOf(team.map(({ player, role }) => uses.get(player)?.[role].seconds ?? NOTHING)),
    );
    return rangeOf(
      (bound) =>
        WAITING[bound] * Math.max(...seats.map((seat) => seat[bound])) +
        ENGINE_SECONDS.start +
        turns * ENGINE_SECONDS.turn[bound],
    );
  });
  const atOnce = Math.max(1, Math.min(experiment.spec.parallelism, matches.length));
  const seconds = sumOf(lengths);
  return {
    players,
    costUsd: sumOf(players.flatMap(({ costUsd }) => costUsd ?? [])),
    hours: rangeOf((bound) => seconds[bound] / atOnce / 3600),
  };
}
