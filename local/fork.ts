// Plays a stored position again with one seat changed. A resumed game diverges from its source, so the original
// players are resumed as often too, and the difference is between the two sets.

import { challengerOf } from '../experiments/planning/pairings.ts';
import type { Estimate } from '../experiments/ratings/estimates.ts';
import { pointsOf, rankOf } from '../experiments/ratings/margins.ts';
import { differenceOfMeans } from '../experiments/ratings/samples.ts';
import { inBatches } from '../lib/batches.ts';
import { MatchDirectory } from '../match/directory.ts';
import type { Manifest } from '../match/manifest.ts';
import { withAgentFiles } from '../match/profile/agent.ts';
import { fingerprint, playerRecord } from '../match/profile/fingerprint.ts';
import { knownPlayer } from '../match/profile/known-players.ts';
import { POLICY_NAMES } from '../match/profile/policies.ts';
import { API_VERSION, type Profile, profileSchema } from '../match/profile/schema.ts';
import { resolve } from '../match/resolve.ts';
import type { Row } from '../match/scoreboard.ts';
import type { MatchRequest } from '../match/spec.ts';
import { totalCostUsd, usagesOf } from '../match/usage.ts';
import { SOLO } from '../seat/protocol.ts';
import type { PlayerRecord } from '../seat/report.ts';
import { ANCHOR, isAnchor, ROLES, type Role } from '../seat/seats.ts';
import { type PlayOptions, playToEnd } from './play.ts';
import { isolationOf } from './sandbox.ts';

/** Empty where the engine plays. */
type Team = Partial<Record<Role, Profile>>;

interface ForkRequest {
  dataDirectory: string;
  match: string;
  turn: number;
  seat: number;
  /** Undefined for the engine's AI. */
  challenger: Profile | undefined;
  /** For players whose profiles the data directory does not have. */
  profiles: readonly Profile[];
}

interface Arm {
  teams: Team[];
  request: MatchRequest;
}

interface Fork {
  seat: number;
  changed: Arm;
  original: Arm;
  /** The seat's row in the source, if that finished. */
  recorded: Row | undefined;
}

interface Ending extends Pick<Row, 'challenger' | 'score' | 'rank' | 'alive' | 'dnf'> {
  match: string;
}

export interface ForkResult {
  changed: Ending[];
  original: Ending[];
  recorded: Omit<Ending, 'match'> | null;
  /** Changed less original. A casualty or a DNF scores 0, and a DNF ranks last. */
  difference: { score: Estimate; rank: Estimate };
  costUsd: number;
}

/** A record does not name its policy, but only one gives its fingerprint. */
const policiesLike = ({ name, identity, capabilities }: PlayerRecord): Profile[] =>
  POLICY_NAMES.flatMap((policy) => {
    const spec = { policy, identity, capabilities };
    return profileSchema.safeParse({ apiVersion: API_VERSION, kind: 'Player', metadata: { name }, spec }).data ?? [];
  });

async function profileFor(
  player: PlayerRecord,
  { dataDirectory, profiles }: ForkRequest,
): Promise<Profile | undefined> {
  const { profile } = await knownPlayer(dataDirectory, player.fingerprint);
  const known = profile?.agent ? await withAgentFiles(profile, profile.agent.folder).catch(() => undefined) : profile;
  return [...profiles, ...policiesLike(player), known].find((one) => one && fingerprint(one) === player.fingerprint);
}

/** A seat that the engine had taken over by that turn stays with it. */
async function teamsOf(
  source: MatchDirectory,
  { seats }: Manifest,
  rows: readonly Row[],
  request: ForkRequest,
): Promise<Team[]> {
  const reported = await source.reportedPlayers();
  const teams: Team[] = [];
  for (const [seat, { challenger, players, protocols }] of seats.entries()) {
    const team: Team = {};
    const isTakenOver = rows.some((row) => row.seat === seat && (row.dnfTurn ?? Infinity) < request.turn);
    for (const role of isAnchor(challenger) || isTakenOver ? [] : ROLES.filter((one) => protocols[one])) {
      const player = players?.[role] ?? reported[seat]?.[role];
      team[role] = player && (await profileFor(player, request));
      if (team[role]) continue;
      const advice = player
        ? `give the Player with fingerprint ${player.fingerprint.slice(0, 12)} with --players FILE`
        : 'its driver never said who it was';
      throw new Error(`seat ${seat} (${challenger}) cannot be played again: ${advice}`);
    }
    teams.push(team);
  }
  return teams;
}

function armOf(
  teams: Team[],
  source: Manifest,
  { match, turn, seat: forkedSeat }: ForkRequest,
  isChanged: boolean,
): Arm {
  const seats = source.seats.map((before, seat) => {
    const { defuser, expert } = teams[seat] ?? {};
    if (!defuser) return { challenger: ANCHOR };
    const players = { defuser: playerRecord(defuser), ...(expert && { expert: playerRecord(expert) }) };
    const label = challengerOf({ defuser: players.defuser.name, expert: players.expert?.name ?? null });
    const isolations = [defuser, expert ?? defuser].map(isolationOf);
    return {
      challenger: isChanged && seat === forkedSeat ? label : before.challenger,
      protocols: expert || !before.protocols.expert ? before.protocols : SOLO,
      isolation: isolations.includes('process') ? ('process' as const) : ('sandbox' as const),
      players,
    };
  });
  return { teams, request: { resume: { match, turn }, turns: source.turns, seats, forkedSeat, ownDrivers: true } };
}

/** Throws if it cannot be played, before anything is spent. */
export async function prepareFork(request: ForkRequest): Promise<Fork> {
  const { dataDirectory, match, seat, challenger } = request;
  const directory = MatchDirectory.of(dataDirectory, match);
  const source = await directory.manifest();
  if (!source) throw new Error(`${dataDirectory} has no match ${match}; check the id, or give --data`);
  const scoreboard = await directory.scoreboard();
  const teams = await teamsOf(directory, source, scoreboard?.rank ?? [], request);
  const original = armOf(teams, source, request, false);
  await resolve(original.request, dataDirectory);
  const changed = teams.with(seat, challenger ? { ...teams[seat], defuser: challenger } : {});
  const recorded = scoreboard?.phase === 'Finished' ? scoreboard.rank.find((row) => row.seat === seat) : undefined;
  return { seat, original, changed: armOf(changed, source, request, true), recorded };
}

export const profilesOf = ({ changed, original }: Fork): Profile[] =>
  [...changed.teams, ...original.teams].flatMap((team) => Object.values(team));

const endingOf = ({ challenger, score, rank, alive, dnf }: Row): Omit<Ending, 'match'> => ({
  challenger,
  score,
  rank,
  alive,
  dnf,
});

export async function playFork(
  { seat, changed, original, recorded }: Fork,
  { repeats, parallelism, ...options }: Omit<PlayOptions, 'id' | 'roster'> & { repeats: number; parallelism: number },
): Promise<ForkResult> {
  const arms = Array.from({ length: repeats }, () => [changed, original]).flat();
  const played = await inBatches(arms, parallelism, async (arm) => {
    const { id } = await options.server.runtime.create(arm.request);
    const [roster = [], experts] = ROLES.map((role) => arm.teams.map((team) => team[role]));
    const { error, rank } = await playToEnd({ ...options, id, roster, experts });
    // One failure must not throw away the matches that have been paid for.
    const row = error ? undefined : rank.find((one) => one.seat === seat);
    options.say(
      row ? `match ${id}: ${row.challenger} scored ${row.score}` : `match ${id} failed, and is left out: ${error}`,
    );
    return { arm, ending: row && { match: id, ...endingOf(row) }, costUsd: totalCostUsd(rank.flatMap(usagesOf)) };
  });
  const endings = (arm: Arm): Ending[] => played.flatMap((one) => (one.arm === arm && one.ending) || []);
  const sides = { changed: endings(changed), original: endings(original) };
  if (sides.changed.length === 0 || sides.original.length === 0) throw new Error('too many matches failed to compare');
  const difference = (value: (ending: Ending) => number): Estimate =>
    differenceOfMeans(sides.changed.map(value), sides.original.map(value));
  return {
    ...sides,
    recorded: recorded ? endingOf(recorded) : null,
    difference: { score: difference(pointsOf), rank: difference(rankOf) },
    costUsd: played.reduce((sum, { costUsd }) => sum + costUsd, 0),
  };
}
