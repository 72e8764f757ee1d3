import { type Family, gauge, type Labels, type Sample } from '../lib/metrics/family.ts';
import { PHASES, type Phase, type Row, type Scoreboard } from './scoreboard.ts';

// The metrics that more than one kind of process shows.

export const seatLabels = (match: string, { seat, challenger }: Row): Labels => ({ match, seat, challenger });

export function seatsLost(scoreboards: readonly Scoreboard[]): Family {
  return gauge(
    'meerkat_seat_dnf',
    'Present for a seat that was lost to the engine.',
    scoreboards.flatMap(({ match, rank }) =>
      rank.flatMap((row): Sample[] => (row.dnfCause ? [[{ ...seatLabels(match, row), cause: row.dnfCause }, 1]] : [])),
    ),
  );
}

export function rendersFailed(ids: readonly string[]): Family {
  return gauge(
    'meerkat_render_failed',
    'Present for a match whose last render failed.',
    ids.map((match) => [{ match }, 1]),
  );
}

/** What a runtime knows of its matches, whether or not their barriers answer. */
export function matchCounts(scoreboards: readonly Scoreboard[]): Family[] {
  const count = (phase: Phase): number => scoreboards.filter((scoreboard) => scoreboard.phase === phase).length;
  const inPlay = scoreboards.filter(({ done, paused, phase }) => !done && !paused && phase !== 'Pending');
  return [
    gauge(
      'meerkat_matches',
      'Matches that have not been deleted.',
      PHASES.map((phase) => [{ phase }, count(phase)]),
    ),
    gauge(
      'meerkat_match_in_play',
      'Present for a match that has begun, and is neither done nor paused.',
      inPlay.map(({ match }) => [{ match }, 1]),
    ),
  ];
}
