// The checks of a bundle that need no engine.

import { isDeepStrictEqual } from 'node:util';
import type { ReportedPlayers } from '../../match/directory.ts';
import { driverOf } from '../../match/drivers.ts';
import type { SeatSpec } from '../../match/spec.ts';
import { INTERFACE_VERSION } from '../../seat/manual/version.ts';
import { ANCHOR, ROLES } from '../../seat/seats.ts';
import type { StoredMatch } from '../archive.ts';
import { conditionsDigest, conditionsOfMatch, conditionsOfSuite, differences } from '../conditions.ts';
import { hasResult } from '../outcome.ts';
import { teamOf } from '../planning/history.ts';
import { challengerOf } from '../planning/pairings.ts';
import { type EarlierMatch, teamsOf } from '../planning/plan.ts';
import { misusesShippedName, suiteDigest } from '../planning/suite.ts';
import { planWith } from './contents.ts';
import { BUNDLE_FILE, type Bundle } from './format.ts';
import { planOfFormat1 } from './format-1.ts';

export function checkSuite({ format, suite, partial, suiteDigest: stated }: Bundle): void {
  if (suiteDigest(suite) !== stated)
    throw new Error(`the suite in ${BUNDLE_FILE} does not have the digest stated there`);
  // In format 1 any suite could have any name.
  if (format > 1 && misusesShippedName(suite, partial)) {
    throw new Error(`the suite is named ${suite.name}, and is not the shipped suite of that name`);
  }
}

function faultOfSeat(seat: SeatSpec, reported: ReportedPlayers[number] = {}): string | undefined {
  const team = teamOf(seat);
  if (seat.challenger !== (team ? challengerOf(team) : ANCHOR)) return 'a label that is not its players';
  if (!team) return undefined;
  if (!!team.expert !== !!seat.protocols.expert) return 'an expert without a protocol, or a protocol without one';
  const roles = ROLES.filter((role) => seat.players?.[role]);
  if (roles.some((role) => driverOf(seat, role) === 'outside') !== (seat.isolation === 'external'))
    return "an isolation that is not its drivers'";
  const differs = roles.some((role) => {
    const { name, fingerprint, capabilities } = seat.players?.[role] ?? {};
    const said = reported[role]?.fingerprint ?? fingerprint;
    return driverOf(seat, role) === 'built-in' && (capabilities?.playerName !== name || said !== fingerprint);
  });
  return differs ? 'another player than its driver reported' : undefined;
}

/** Throws unless a manifest is that of a match of this bundle's experiment and suite. */
export function checkManifest(bundle: Bundle, { manifest, conditions }: StoredMatch, reported: ReportedPlayers): void {
  const { suite } = bundle;
  const refuse = (what: string): never => {
    throw new Error(`match ${manifest.id} has ${what}`);
  };
  const wanted = conditionsOfSuite(suite);
  // An experiment that began before an upgrade goes on under its old suite.
  const isOlder = !manifest.trial.suite.modalities;
  const found = {
    ...conditionsOfMatch(manifest, suite.modalities),
    ...(isOlder && { interfaceVersion: suite.interfaceVersion }),
  };
  const [changed] = differences(wanted, found);
  if (changed) refuse(`another ${changed} than the suite`);
  if (manifest.format > bundle.format) refuse('a newer format than the bundle');
  if (manifest.experiment !== bundle.experiment) refuse('another experiment than the bundle');
  if (manifest.interfaceVersion < suite.interfaceVersion) refuse('an older interface than the suite');
  if (manifest.interfaceVersion > INTERFACE_VERSION) refuse('an interface that is newer than this meerkat');
  const isOfSuite =
    bundle.format === 1 ? manifest.trial.suite.digest === bundle.suiteDigest : conditions === conditionsDigest(wanted);
  if (!isOfSuite) refuse("another digest than the suite's");
  if (!suite.seeds.includes(manifest.seed)) refuse("another seed than the suite's");
  for (const [index, seat] of manifest.seats.entries()) {
    if (seat.players && !isDeepStrictEqual(seat.protocols, suite.protocols)) refuse('another protocol than the suite');
    const fault = faultOfSeat(seat, reported[index]);
    if (fault) refuse(`in seat ${index} ${fault}`);
  }
}

function plannedMatches(bundle: Bundle, matches: readonly StoredMatch[]): EarlierMatch[] {
  if (bundle.format === 1) return planOfFormat1(bundle);
  const { pairings, matches: planned } = planWith(matches, bundle);
  return planned.map(({ key, seed, seats }) => ({ key, seed, teams: teamsOf(pairings, seats) }));
}

/** Throws unless every planned match was attempted as planned, and has one result at most. Gives how many there are. */
export function checkPlan(bundle: Bundle, matches: readonly StoredMatch[]): number {
  const planned = new Map(plannedMatches(bundle, matches).map((match) => [match.key, match]));
  const names = (teams: EarlierMatch['teams']): unknown => teams.map((team) => team && [team.defuser, team.expert]);
  for (const { manifest } of matches) {
    const wanted = planned.get(manifest.trial.planned);
    if (wanted?.seed !== manifest.seed || !isDeepStrictEqual(names(wanted.teams), names(manifest.seats.map(teamOf)))) {
      throw new Error(`match ${manifest.id} has another seating than the suite's plan gives it`);
    }
  }
  const tries = Map.groupBy(matches, ({ manifest }) => manifest.trial.planned);
  if (tries.size < planned.size) {
    throw new Error(
      `the bundle lacks ${planned.size - tries.size} of its ${planned.size} planned matches, or has another seating than its plan`,
    );
  }
  for (const same of tries.values()) {
    const [result, second] = same.filter(hasResult).map(({ manifest }) => manifest);
    const later = same.find(
      ({ manifest }) => manifest !== result && manifest.trial.attempt >= (result?.trial.attempt ?? Infinity),
    );
    const again = second ?? later?.manifest;
    if (again) throw new Error(`match ${again.id} plays again what match ${result?.id} has a result for`);
  }
  return planned.size;
}
