import { counter, type Family, gauge, type Sample } from '../../lib/metrics/family.ts';
import { seatLabels, seatsLost } from '../../match/metrics.ts';
import type { MatchHost } from './match.ts';

/** Any driver can read these, so they hold only the public scoreboard and the length of the deadline. */
export function barrierMetrics(match: MatchHost): Family[] {
  const status = match.status();
  const { match: id, phase, paused, rank, waiting, outage } = status;
  const ofMatch = (value: Sample[1] | undefined): Sample[] => (value === undefined ? [] : [[{ match: id }, value]]);
  const ofSeats = (valueFor: (seat: number) => Sample[1] | undefined): Sample[] =>
    rank.flatMap((row): Sample[] => {
      const value = valueFor(row.seat);
      return value === undefined ? [] : [[seatLabels(id, row), value]];
    });
  const clockOf = (seat: number) => waiting.find((clock) => clock.seat === seat);
  return [
    gauge('meerkat_match_phase', "Present for the match's phase.", [[{ match: id, phase }, 1]]),
    gauge('meerkat_match_turn', 'The open turn.', ofMatch(status.turn)),
    gauge('meerkat_match_turn_limit', 'The last turn to be played.', ofMatch(status.turns)),
    gauge('meerkat_match_paused', '1 while paused.', ofMatch(paused)),
    gauge(
      'meerkat_match_deadline_seconds',
      'How long a seat may be silent before it is DNF.',
      ofMatch(match.run?.game.manifest.turnDeadlineSeconds),
    ),
    counter('meerkat_match_recoveries_total', 'Replays of the journal after a crash.', ofMatch(status.recoveries)),
    gauge(
      'meerkat_seat_waited_seconds',
      'How long this turn has waited for a seat that is still pending.',
      ofSeats((seat) => clockOf(seat)?.seconds),
    ),
    gauge(
      'meerkat_seat_remaining_seconds',
      'Time left before a pending seat is DNF.',
      ofSeats((seat) => clockOf(seat)?.deadlineSeconds),
    ),
    gauge(
      'meerkat_seat_outage',
      "Present while a seat's reported provider outage is stopping the match's clocks.",
      ofSeats((seat) => outage.includes(seat) || undefined),
    ),
    seatsLost([status]),
  ];
}
