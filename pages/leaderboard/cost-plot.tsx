// Laid out in HTML, not drawn in SVG, so that its text keeps its size on a phone.

import type { VNode } from 'preact';
import type { Leaderboard } from '../../experiments/ratings/leaderboard.ts';
import { signed } from '../../experiments/ratings/wording.ts';
import { dollars } from '../../match/usage.ts';
import { Card } from '../parts.tsx';
import { EntryName } from './figures.tsx';
import { ticksFor } from './interval-plot.tsx';

/** Where a value lies between the least and the most, as CSS. */
const share = (value: number, [least = 0, most = 1]: number[]): string =>
  `${((100 * (value - least)) / (most - least)).toFixed(1)}%`;

/** Rating against cost, which is on a log scale since prices differ by orders of magnitude. */
export function CostPlot({ board }: { board: Leaderboard }): VNode | null {
  const priced = board.entries.flatMap((entry) =>
    entry.costUsd && entry.group === 1 ? [{ entry, cost: entry.costUsd }] : [],
  );
  if (priced.length === 0) return null;
  const powers = priced.map(({ cost }) => Math.log10(cost));
  const [first, last] = [Math.ceil(Math.min(...powers)) - 1, Math.floor(Math.max(...powers)) + 1];
  const ticks = ticksFor(priced.map(({ entry }) => entry));
  const left = (cost: number): string => share(Math.log10(cost), [first, last]);
  const bottom = (rating: number): string => share(rating, [Math.min(...ticks), Math.max(...ticks)]);
  return (
    <Card title="Rating against cost">
      <div class="costs">
        {ticks.map((tick) => (
          <span class="rule" style={{ bottom: bottom(tick) }} data-label={signed(tick)} />
        ))}
        {Array.from({ length: last - first + 1 }, (_, step) => 10 ** (first + step)).map((cost) => (
          <span class="tick" style={{ left: left(cost) }}>{`$${Number(cost.toPrecision(1))}`}</span>
        ))}
        {priced.map(({ entry: { rating, interval }, cost }, index) => [
          interval && (
            <i
              class="span"
              style={{ left: left(cost), bottom: bottom(interval[0]), top: `calc(100% - ${bottom(interval[1])})` }}
            />
          ),
          <b class="point" style={{ left: left(cost), bottom: bottom(rating) }}>
            {index + 1}
          </b>,
        ])}
      </div>
      <ul class="meanings small">
        {priced.map(({ entry, cost }, index) => (
          <li>
            <b>{index + 1}</b> <EntryName board={board} entry={entry} />{' '}
            <span class="dim">{`${signed(entry.rating)} for ${dollars(cost)} a match`}</span>
          </li>
        ))}
      </ul>
      <p class="dim small">
        Higher is stronger, and further left is cheaper. A line is a 95% interval. Entries with no cost are left out.
      </p>
    </Card>
  );
}
