// Laid out in HTML, not drawn in SVG, so that its text keeps its size on a phone.

import type { VNode } from 'preact';
import type { Leaderboard, LeaderboardEntry } from '../../experiments/ratings/leaderboard.ts';
import { intervalText, signed } from '../../experiments/ratings/wording.ts';
import { EntryName } from './figures.tsx';

/** Round numbers that span every interval and 0, at most eight steps in all. */
export function ticksFor(entries: readonly LeaderboardEntry[]): number[] {
  const values = [0, ...entries.flatMap(({ rating, interval }) => interval ?? [rating])];
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const step = [0.5, 1, 2, 5, 10].find((size) => high - low <= 6 * size) ?? Math.ceil((high - low) / 60) * 10;
  const first = Math.floor(low / step);
  const steps = Math.max(1, Math.ceil(high / step) - first);
  return Array.from({ length: steps + 1 }, (_, index) => (first + index) * step);
}

export function IntervalPlot({ board }: { board: Leaderboard }): VNode {
  const { entries } = board;
  const ticks = ticksFor(entries);
  const [low, high] = [Math.min(...ticks), Math.max(...ticks)];
  const width = (length: number): string => `${((100 * length) / (high - low)).toFixed(2)}%`;
  const at = (value: number): { left: string } => ({ left: width(value - low) });
  return (
    <div class="intervals">
      {entries.map((entry) => (
        <div class="line">
          <EntryName board={board} entry={entry} />
          <span
            class="track"
            role="img"
            aria-label={`${signed(entry.rating)} (${intervalText(entry)})`}
            title={`${signed(entry.rating)} (${intervalText(entry)})`}
          >
            {ticks.map((tick) => (
              <i class={tick === 0 ? 'rule zero' : 'rule'} style={at(tick)} />
            ))}
            {entry.interval && (
              <i
                class="span"
                style={{ ...at(entry.interval[0]), width: width(entry.interval[1] - entry.interval[0]) }}
              />
            )}
            <i class={entry.interval ? 'point' : 'point unsure'} style={at(entry.rating)} />
          </span>
        </div>
      ))}
      <div class="line" aria-hidden="true">
        <span />
        <span class="track">
          {ticks.map((tick) => (
            <span class="tick" style={at(tick)}>
              {tick > 0 ? `+${tick}` : tick}
            </span>
          ))}
        </span>
      </div>
    </div>
  );
}
