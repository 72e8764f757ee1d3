import type { VNode } from 'preact';
import type { LeaderboardEntry } from '../../experiments/ratings/leaderboard.ts';
import { intervalText, signed } from '../../experiments/ratings/wording.ts';

// Laid out in HTML, not drawn in SVG, so that its text keeps its size on a phone.
export const PLOT_STYLE = `
.plot .row { display: grid; grid-template-columns: minmax(0, 24%) 1fr; gap: 0 16px; align-items: center; text-align: left; color: inherit; text-decoration: none; border-radius: 6px; padding: 0 6px }
.plot a.row:hover, .plot a[aria-current] { background: #1a2536 }
.plot .track { position: relative; align-self: stretch; min-height: 34px; margin: 0 14px }
.plot .track > * { position: absolute }
.plot .rule { inset-block: 0; border-left: 1px solid var(--line) }
.plot .rule.zero { border-left: 1px dashed var(--dim) }
.plot .span { top: calc(50% - 3px); height: 6px; border-radius: 3px; background: #4a86bd }
.plot .point { top: calc(50% - 7px); width: 14px; height: 14px; margin-left: -7px; border-radius: 50%; background: var(--text); border: 2px solid var(--panel) }
.plot .point.unsure { background: var(--panel); border-color: var(--warn) }
.plot .tick { top: 6px; translate: -50%; font-size: 13px; color: var(--dim) }
@media (max-width: 640px) { .plot .row { grid-template-columns: 1fr } }
`;

/** Whole numbers that span every interval and 0, at most eight steps in all. */
function ticksFor(entries: readonly LeaderboardEntry[]): number[] {
  const values = [0, ...entries.flatMap(({ rating, interval }) => interval ?? [rating])];
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const step = [0.5, 1, 2, 5, 10].find((size) => high - low <= 6 * size) ?? Math.ceil((high - low) / 60) * 10;
  const first = Math.floor(low / step);
  const steps = Math.max(1, Math.ceil(high / step) - first);
  return Array.from({ length: steps + 1 }, (_, index) => (first + index) * step);
}

interface Props {
  entries: readonly LeaderboardEntry[];
  selected: LeaderboardEntry | undefined;
  linkTo(entry: LeaderboardEntry): string;
}

export function IntervalPlot({ entries, selected, linkTo }: Props): VNode {
  const ticks = ticksFor(entries);
  const [low, high] = [Math.min(...ticks), Math.max(...ticks)];
  const width = (length: number): string => `${((100 * length) / (high - low)).toFixed(2)}%`;
  const at = (value: number): { left: string } => ({ left: width(value - low) });
  return (
    <div class="plot">
      {entries.map((entry) => (
        <a class="row" href={linkTo(entry)} aria-current={entry === selected ? 'true' : undefined}>
          <bdi>{entry.label}</bdi>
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
        </a>
      ))}
      <div class="row" aria-hidden="true">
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
