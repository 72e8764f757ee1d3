// The rows of `matches` and `seats`.
import { driverOf } from '../../match/drivers.ts';
import type { Manifest } from '../../match/manifest.ts';
import type { Scoreboard } from '../../match/scoreboard.ts';
import type { Start } from '../../match/turn-record.ts';
import { usagesOf } from '../../match/usage.ts';
import type { Usage } from '../../seat/report.ts';
import { isAnchor } from '../../seat/seats.ts';
import { entryId } from '../ratings/entries.ts';
import type { Leaderboard } from '../ratings/leaderboard.ts';
import type { RowOf } from './columns.ts';

/** A match that has ended, or is void. */
export interface EndedMatch {
  manifest: Manifest;
  scoreboard: Scoreboard;
  board: Leaderboard | undefined;
  isRated: boolean;
  voidCause: string | undefined;
}

/** Undefined where nobody reported it. */
function total(usages: readonly Usage[], field: Exclude<keyof Usage, 'failures'>): number | undefined {
  const values = usages.flatMap((usage) => usage[field] ?? []);
  return values.length > 0 ? values.reduce((a, b) => a + b) : undefined;
}

export function matchRow({ manifest, scoreboard, board, isRated, voidCause }: EndedMatch): RowOf<'matches'> {
  return {
    match: manifest.id,
    experiment: manifest.experiment,
    suite: manifest.trial?.suite.name,
    conditions: board?.id,
    attempt: manifest.trial?.attempt,
    rated: isRated,
    void_cause: voidCause,
    created_at: manifest.createdAt,
    scenario: manifest.scenario.id,
    seed: manifest.seed,
    turn_mode: manifest.turnMode,
    turn_limit: manifest.turns,
    turns: scoreboard.turn,
    ending: scoreboard.ending,
    resumed_from: manifest.resumedFrom,
    resumed_turn: manifest.resumedTurn,
    forked_seat: manifest.forkedSeat,
    cost_usd: total(scoreboard.rank.flatMap(usagesOf), 'costUsd'),
  };
}

export function seatRows({ manifest, scoreboard, board }: EndedMatch, starts: readonly Start[]): RowOf<'seats'>[] {
  return manifest.seats.flatMap((spec, seat) => {
    const row = scoreboard.rank.find((one) => one.seat === seat);
    if (!row) return [];
    const id = entryId(spec);
    const entry = board?.entries.find((one) => one.id === id);
    const usages = usagesOf(row);
    return {
      match: manifest.id,
      seat,
      challenger: spec.challenger,
      entry: entry?.label,
      entry_rating: entry?.rating,
      defuser_fingerprint: spec.players?.defuser?.fingerprint,
      expert_fingerprint: spec.players?.expert?.fingerprint,
      driver: isAnchor(spec.challenger) ? undefined : driverOf(spec, 'defuser'),
      isolation: spec.isolation,
      start_land: starts[seat]?.land,
      rank: row.rank,
      score: row.score,
      cities: row.cities,
      units: row.units,
      gold: row.gold,
      alive: row.alive,
      elim_turn: row.elimTurn,
      dnf: row.dnf,
      dnf_cause: row.dnfCause,
      dnf_turn: row.dnfTurn,
      actions: row.actions,
      illegal: row.illegal,
      unit_turns: row.unitTurns,
      delegated_unit_turns: row.delegatedUnitTurns,
      calls: total(usages, 'calls'),
      input_tokens: total(usages, 'inputTokens'),
      cached_input_tokens: total(usages, 'cachedInputTokens'),
      output_tokens: total(usages, 'outputTokens'),
      reasoning_tokens: total(usages, 'reasoningTokens'),
      cost_usd: total(usages, 'costUsd'),
      latency_ms: total(usages, 'latencyMs'),
      lost_turns: total(usages, 'lostTurns'),
    };
  });
}
