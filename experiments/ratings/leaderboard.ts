import { compareText, foldName } from '../../lib/names.ts';
import type { Modality } from '../../match/profile/schema.ts';
import { ANCHOR, ROLES } from '../../seat/seats.ts';
import { oldestFirst, type StoredMatch } from '../archive.ts';
import { type Conditions, conditionsOfMatch } from '../conditions.ts';
import { resultsOf, voidsOf } from '../outcome.ts';
import type { HeadToHead } from './chances.ts';
import {
  type Appearance,
  appearancesIn,
  entryId,
  isOutside,
  isRated,
  type Tally,
  type TeamRecords,
  tally,
} from './entries.ts';
import { confidenceOf, type Estimate, estimateOf, type Interval } from './estimates.ts';
import { type RatedGroup, ratedGroups } from './group.ts';
import { notesOn } from './notes.ts';
import { defaultReference } from './reference.ts';
import type { Strength } from './strengths.ts';
import { type Style, styleOf } from './style.ts';

export interface LeaderboardEntry extends Strength, Tally {
  id: string;
  label: string;
  /** Its players' display names. An outside player's is its roster name, whatever it calls itself. */
  displayName: string;
  /** A role was played from outside, so that player's identity, fingerprint and cost are its own word. */
  outside: boolean;
  players: TeamRecords;
  /** From 1. Entries compare only within a group. */
  group: number;
  /** Within its group. Equal ratings share one. */
  place: number;
  placeInterval: Interval | null;
  /** Points of score above the reference, in a match with the same rivals and start. */
  margin: Estimate;
  /** The chance that it finishes ahead of the next entry in a match where the two do not tie. */
  beatsNext: number | null;
  /** How sure the results make it that it is truly stronger than the next entry. */
  strongerThanNext: number | null;
  /** With DNF seats left out of the rankings, not placed last. Null when it never finished. */
  withoutDnf: Strength | null;
  /** Seats that it lost to a provider outage, or that the organiser withdrew. */
  outages: number;
  style: Style | null;
  /** Its rank in each match, where 0 is a DNF. */
  results: { match: string; seat: number; rank: number; score: number }[];
}

/** Entry `a` against entry `b`. */
export interface Pair {
  a: string;
  b: string;
  /** For one match, by the fitted model. */
  chances: HeadToHead;
  /** As counted in the matches that they shared. */
  record: HeadToHead;
  rating: Estimate;
  margin: Estimate;
  /** How sure the ranks make it that `a` is the stronger. */
  stronger: number | null;
}

export interface Leaderboard {
  /** The digest of `measured`. */
  id: string;
  /** That of its oldest experiment. While the digest would give secret seeds away, the public gets `id` in its place. */
  suite: { name: string; revision: number; digest: string };
  measured: Conditions;
  experiments: string[];
  /** More matches are planned. */
  unfinished: boolean;
  matches: number;
  voided: number;
  seeds: number;
  /** What a rating of 0 is: an entry's label, or `mean` for the mean of the entries that played first. */
  reference: string;
  notes: string[];
  /** By group, best first. */
  entries: LeaderboardEntry[];
  /** By id, the better placed first. In a large group, only neighbours. */
  pairs: Pair[];
}

/** What a leaderboard takes from its experiments, and not from its matches. */
export interface BoardSettings {
  suite?: Leaderboard['suite'] | undefined;
  modalities?: Modality[] | undefined;
  unfinished?: boolean | undefined;
  /** An entry's label. One that has not played is ignored. */
  reference?: string | undefined;
}

export const MOST_ENTRIES_WITH_ALL_PAIRS = 40;

export function pairOf(group: RatedGroup, a: string, b: string): Pair {
  const rating = group.ratingGap(a, b);
  return {
    a,
    b,
    chances: group.chances(a, b),
    record: group.record(a, b),
    rating: estimateOf(rating),
    margin: estimateOf(group.marginGap(a, b)),
    stronger: confidenceOf(rating),
  };
}

/** By entry. Entries of one name are told apart by the start of their ids. */
function labelsOf(appearances: ReadonlyMap<string, Appearance[]>): Map<string, string> {
  const named = [...appearances].map(([id, [first]]) => ({ id, name: first?.seat.challenger ?? id }));
  const sharing = Map.groupBy(named, ({ name }) => name);
  const short = (id: string): string => id.replace(/outside:[^+]*/g, 'outside').replace(/(\w{8})\w+/g, '$1');
  return new Map(named.map(({ id, name }) => [id, sharing.get(name)?.length === 1 ? name : `${name} (${short(id)})`]));
}

/** The entry with this label. Letter case and punctuation may differ, unless that fits several. */
export function labelled<Entry extends { label: string }>(entries: readonly Entry[], word: string): Entry | undefined {
  const near = entries.filter(({ label }) => foldName(label) === foldName(word));
  return near.length === 1 ? near[0] : near.find(({ label }) => label === word);
}

function identityOf(
  [first]: readonly Appearance[],
  label: string,
): Pick<LeaderboardEntry, 'displayName' | 'outside' | 'players'> {
  if (!first?.seat.players) return { displayName: label, outside: false, players: {} };
  const { seat } = first;
  const { players = {}, challenger } = seat;
  const names = ROLES.flatMap((role) => {
    const shown = !isOutside(seat, role) && players[role]?.identity.displayName;
    return typeof shown === 'string' ? shown : (players[role]?.name ?? []);
  });
  const displayName = names.join(' + ') + label.slice(challenger.length);
  return { displayName, outside: ROLES.some((role) => isOutside(seat, role)), players };
}

/** Rates matches of the same conditions. Undefined while none has ended. */
export function leaderboardOf(
  unordered: readonly StoredMatch[],
  settings: BoardSettings = {},
): Leaderboard | undefined {
  const byId = (a: StoredMatch, b: StoredMatch): number => compareText(a.manifest.id, b.manifest.id);
  const matches = unordered.toSorted(byId);
  const results = resultsOf(matches).sort(byId);
  const voids = voidsOf(matches);
  const ended = [...results, ...voids];
  const [oldest] = ended.toSorted(oldestFirst);
  if (!oldest) return undefined;

  const fields = results.map((result) => appearancesIn(result).filter(isRated));
  const seats = fields.flat();
  const appearances = Map.groupBy(seats, ({ entry }) => entry);
  const labels = labelsOf(appearances);
  const winners = Map.groupBy(
    seats.filter(({ row }) => row.rank === 1),
    ({ match }) => match,
  );
  const outages = ended.flatMap(({ manifest, scoreboard }) =>
    (scoreboard?.rank ?? [])
      .filter(({ dnfCause }) => dnfCause === 'outage' || dnfCause === 'withdrawn')
      .flatMap(({ seat }) => manifest.seats[seat] ?? [])
      .map(entryId),
  );

  const named = [...labels].map(([id, label]) => ({ id, label }));
  const chosen = settings.reference && labelled(named, settings.reference);
  const reference = chosen ? [chosen.id] : defaultReference(results);
  const groups = ratedGroups(fields, reference);
  const finished = fields.map((field) => field.filter(({ row }) => !row.dnf));
  const [finishers] = seats.some(({ row }) => row.dnf) ? ratedGroups(finished, reference) : groups;

  const rated = groups.map((group, index) => {
    const order = group.ids.map((id) => ({ id, place: group.place(id) })).sort((a, b) => a.place - b.place);
    const reach = order.length > MOST_ENTRIES_WITH_ALL_PAIRS ? 1 : order.length;
    const pairs = order.map(({ id }, at) => order.slice(at + 1, at + 1 + reach).map((b) => pairOf(group, id, b.id)));
    const entries = order.map(({ id, place }, at): LeaderboardEntry => {
      const own = appearances.get(id) ?? [];
      const label = labels.get(id) ?? id;
      const next = pairs[at]?.[0];
      return {
        id,
        label,
        ...identityOf(own, label),
        group: index + 1,
        place,
        placeInterval: group.placeInterval(id),
        ...group.strength(id),
        margin: estimateOf(group.marginGap(id)),
        beatsNext: next ? next.chances.ahead / (next.chances.ahead + next.chances.behind) : null,
        strongerThanNext: next?.stronger ?? null,
        withoutDnf: finishers?.has(id) && index === 0 ? finishers.strength(id) : null,
        ...tally(own, (match) => winners.get(match)?.length ?? 1),
        outages: outages.filter((other) => other === id).length,
        style: styleOf(own),
        results: own.map(({ match, row }) => ({ match, seat: row.seat, rank: row.rank, score: row.score })),
      };
    });
    return { entries, pairs: pairs.flat() };
  });

  const { name, revision } = oldest.manifest.trial.suite;
  const board = {
    id: oldest.conditions,
    suite: settings.suite ?? { name, revision, digest: oldest.conditions },
    measured: conditionsOfMatch(oldest.manifest, settings.modalities),
    experiments: [...new Set(ended.map(({ manifest }) => manifest.experiment))].sort(),
    unfinished: settings.unfinished ?? false,
    matches: results.length,
    voided: voids.length,
    seeds: new Set(results.map(({ manifest }) => manifest.seed)).size,
    reference: chosen ? chosen.label : reference[0] === ANCHOR ? ANCHOR : 'mean',
    entries: rated.flatMap(({ entries }) => entries),
    pairs: rated.flatMap(({ pairs }) => pairs),
  };
  return { ...board, notes: notesOn(board, results) };
}
