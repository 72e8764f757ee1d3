import type { Row, Scoreboard } from '../../match/scoreboard.ts';
import type { Trial } from '../../match/trial.ts';
import { ANCHOR } from '../../seat/seats.ts';
import type { StoredMatch } from '../archive.ts';
import { hasResult, voidCause } from '../outcome.ts';
import { type Appearance, entryId, type Tally, type TeamRecords, tally } from './entries.ts';
import { type Contest, estimateStrengths, FEWEST_SEEDS, type Strength, type Strengths } from './strengths.ts';

export interface LeaderboardEntry extends Strength, Tally {
  id: string;
  label: string;
  players: TeamRecords;
  /** The chance that it finishes ahead of the next entry in a match where the two do not tie. */
  beatsNext: number | null;
  /** How sure the results make it that it is truly stronger than the next entry. */
  strongerThanNext: number | null;
  /** With DNF seats left out of the rankings, not placed last. Null when it never finished. */
  withoutDnf: Strength | null;
  /** Matches that were void because it reported a provider outage. */
  outages: number;
  /** Its place in each match, where 0 is a DNF. */
  results: { match: string; seat: number; rank: number }[];
}

/** It holds no seed, so it can be public while its experiments run. */
export interface Leaderboard {
  suite: Trial['suite'];
  experiments: string[];
  matches: number;
  voided: number;
  seeds: number;
  /** What a rating of 0 is. */
  reference: typeof ANCHOR | 'mean';
  notes: string[];
  /** Best first. */
  entries: LeaderboardEntry[];
}

type Result = StoredMatch & { scoreboard: Scoreboard };

const idAt = ({ manifest }: StoredMatch, { seat }: Row): string => {
  const order = manifest.seats[seat];
  return order ? entryId(order) : '';
};

const plannedAs = ({ manifest }: StoredMatch): string => `${manifest.experiment}/${manifest.trial.planned}`;

/** A match that was deleted halfway looks live on disk, until it is replayed. */
export function voidsOf(matches: readonly StoredMatch[]): StoredMatch[] {
  const tries = Map.groupBy(matches, plannedAs);
  const replayed = (match: StoredMatch): boolean =>
    tries.get(plannedAs(match))?.some(({ manifest }) => manifest.trial.attempt > match.manifest.trial.attempt) ?? false;
  return matches.filter(
    (match) => (match.scoreboard && voidCause(match.scoreboard)) || (!match.scoreboard?.done && replayed(match)),
  );
}

/** Should a planned match ever have two results, the first attempt's counts. */
function resultsOf(matches: readonly StoredMatch[]): Result[] {
  const results = matches
    .filter((match): match is Result => hasResult(match.scoreboard))
    .sort((a, b) => a.manifest.trial.attempt - b.manifest.trial.attempt);
  const planned = Map.groupBy(results, plannedAs);
  return [...planned.values()].flatMap((same) => same.slice(0, 1));
}

function rate(
  results: readonly Result[],
  counts: (row: Row) => boolean,
  reference: readonly string[],
): { ids: string[]; strengths: Strengths } {
  const fields = results
    .map((result) => ({ result, rows: result.scoreboard.rank.filter(counts) }))
    .filter(({ rows }) => rows.length > 1);
  const ids = [...new Set(fields.flatMap(({ result, rows }) => rows.map((row) => idAt(result, row))))].sort();
  const indexes = new Map(ids.map((id, index) => [id, index]));
  const contests = fields.map(({ result, rows }): Contest => {
    const places = [...Map.groupBy(rows, ({ dnf, rank }) => (dnf ? Infinity : rank))].sort(([a], [b]) => a - b);
    return {
      seed: result.manifest.seed,
      ranking: places.map(([, tied]) => tied.map((row) => indexes.get(idAt(result, row)) ?? 0)),
    };
  });
  return {
    ids,
    strengths: estimateStrengths(
      ids.length,
      contests,
      reference.flatMap((id) => indexes.get(id) ?? []),
    ),
  };
}

/** Whether some chain of shared matches leads from every entry to every other. */
function allLinked(appearances: ReadonlyMap<string, Appearance[]>, fields: ReadonlyMap<string, Appearance[]>): boolean {
  const reached = new Set([...appearances.keys()].slice(0, 1));
  for (const id of reached) {
    for (const { match } of appearances.get(id) ?? [])
      for (const { seat } of fields.get(match) ?? []) reached.add(entryId(seat));
  }
  return reached.size === appearances.size;
}

function notesOn(
  entries: readonly LeaderboardEntry[],
  results: readonly Result[],
  seeds: number,
  linked: boolean,
): string[] {
  const interfaces = [...new Set(results.map(({ manifest }) => manifest.interfaceVersion))].sort();
  const thin = entries.filter(({ interval }) => !interval).length;
  return [
    seeds < FEWEST_SEEDS &&
      `Too few seeds for an interval: these matches use ${seeds}, and it takes ${FEWEST_SEEDS}. The order may be chance.`,
    seeds >= FEWEST_SEEDS &&
      thin > 0 &&
      `Too few seeds for an interval for ${thin} of the entries: each must be compared on ${FEWEST_SEEDS}.`,
    !linked &&
      'Some entries have never met, even through others, so their ratings do not compare. Play them in one experiment.',
    interfaces.length > 1 &&
      `meerkat was upgraded between these matches, so their seats were told different things (interface versions ${interfaces.join(' and ')}).`,
  ].filter((note) => note !== false);
}

/** Rates the matches of one suite digest. Undefined while none has a result. */
export function leaderboardOf(unordered: readonly StoredMatch[]): Leaderboard | undefined {
  const matches = unordered.toSorted((a, b) => (a.manifest.id < b.manifest.id ? -1 : 1));
  const results = resultsOf(matches);
  const [first, ...others] = results;
  if (!first) return undefined;
  const latest = others.reduce((a, b) => (b.manifest.createdAt > a.manifest.createdAt ? b : a), first);

  const seats = results.flatMap(({ manifest, scoreboard }) =>
    manifest.seats.flatMap((seat, index) =>
      scoreboard.rank.filter((row) => row.seat === index).map((row) => ({ match: manifest.id, seat, row })),
    ),
  );
  const appearances = Map.groupBy(seats, ({ seat }) => entryId(seat));
  const fields = Map.groupBy(seats, ({ match }) => match);
  const winnersOf = (match: string): number => fields.get(match)?.filter(({ row }) => row.rank === 1).length ?? 1;
  const voids = voidsOf(matches);
  const outages = voids.flatMap(
    (match) => match.scoreboard?.rank.filter((row) => row.dnfCause === 'outage').map((row) => idAt(match, row)) ?? [],
  );

  const reference = appearances.has(ANCHOR) ? [ANCHOR] : [...appearances.keys()];
  const headline = rate(results, () => true, reference);
  const finishers = seats.some(({ row }) => row.dnf) ? rate(results, ({ dnf }) => !dnf, reference) : headline;
  const ordered = headline.ids
    .map((id, index) => ({ id, index, strength: headline.strengths.of(index) }))
    .sort((a, b) => b.strength.rating - a.strength.rating);
  const sharingLabel = Map.groupBy(appearances.values(), ([one]) => one?.seat.challenger);

  const entries = ordered.map(({ id, index, strength }, place): LeaderboardEntry => {
    const own = appearances.get(id) ?? [];
    const { challenger = '', players = {} } = own[0]?.seat ?? {};
    const next = ordered[place + 1];
    const finisher = finishers.ids.indexOf(id);
    const ambiguous = (sharingLabel.get(challenger)?.length ?? 0) > 1;
    return {
      id,
      label: id === ANCHOR ? ANCHOR : ambiguous ? `${challenger} (${id.replace(/(\w{8})\w+/g, '$1')})` : challenger,
      players,
      ...strength,
      beatsNext: next ? 1 / (1 + Math.exp(next.strength.rating - strength.rating)) : null,
      strongerThanNext: next ? headline.strengths.confidence(index, next.index) : null,
      withoutDnf: finisher < 0 ? null : finishers.strengths.of(finisher),
      ...tally(own, winnersOf),
      outages: outages.filter((other) => other === id).length,
      results: own.map(({ match, row }) => ({ match, seat: row.seat, rank: row.rank })),
    };
  });
  const seeds = new Set(results.map(({ manifest }) => manifest.seed)).size;
  return {
    suite: latest.manifest.trial.suite,
    experiments: [...new Set(results.map(({ manifest }) => manifest.experiment))].sort(),
    matches: results.length,
    voided: voids.length,
    seeds,
    reference: appearances.has(ANCHOR) ? ANCHOR : 'mean',
    notes: notesOn(entries, results, seeds, allLinked(appearances, fields)),
    entries,
  };
}
