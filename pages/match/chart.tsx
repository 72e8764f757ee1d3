import { line } from 'd3-shape';
import type { VNode } from 'preact';
import { Cast } from '../../match/recap/cast.ts';
import type { HistoryEntry, Recap } from '../../match/recap/format.ts';
import { dateText, turnText } from '../../match/recap/wording.ts';
import { SEATS, seatColour } from '../../seat/seats.ts';
import { Live } from '../live.tsx';
import { Emblem, figure, SeatName } from '../parts.tsx';
import type { Timeline } from './replay.ts';

const METRICS = [
  ['score', 'Score'],
  ['cities', 'Cities'],
  ['units', 'Units'],
  ['gold', 'Gold'],
  ['known', 'Explored'],
] as const;
/** With the emblems, these tell the lines apart without colour. */
const DASHES = ['', '9 4', '2 4', '14 4', '9 4 2 4', '5 3'];

/** The least round number that is at least `value` and has a whole half. */
function roundTop(value: number): number {
  const step = Math.max(2, 10 ** Math.floor(Math.log10(value)) / 5);
  return Math.max(2, Math.ceil(value / step) * step);
}

function timelineOf(history: HistoryEntry[]): Timeline {
  const metrics = METRICS.map(([metric]) => {
    const series = SEATS.map((seat) => history.map(({ seats }) => seats[seat]?.[metric] ?? 0));
    return [metric, { series, top: roundTop(Math.max(...series.map((values) => Math.max(1, ...values)))) }];
  });
  return { firstTurn: history[0]?.turn ?? 1, dates: history.map(dateText), metrics: Object.fromEntries(metrics) };
}

function Plot({ metric, series, top }: { metric: string } & Timeline['metrics'][string]): VNode {
  const path = line<number>()
    .x((_, index, values) => (index / Math.max(1, values.length - 1)) * 1000)
    .y((value) => 1000 - (value / top) * 1000)
    .digits(0);
  return (
    <div data-plot={metric} hidden={metric !== 'score'}>
      {[0, 0.5, 1].map((share) => (
        <span class="rule" style={{ bottom: `${share * 100}%` }} data-label={figure(top * share)} />
      ))}
      <svg viewBox="0 0 1000 1000" preserveAspectRatio="none" role="img" aria-label={`${metric} by turn`}>
        {series.map((values, seat) => (
          <path d={path(values) ?? ''} stroke={seatColour(seat)} stroke-dasharray={DASHES[seat] || undefined} />
        ))}
      </svg>
    </div>
  );
}

/** Every metric is drawn here; the page's script shows one, and moves the cursor. */
export function Chart({ recap }: { recap: Recap }): VNode {
  const { history } = recap;
  const timeline = timelineOf(history);
  const cast = new Cast(recap);
  const ticks = new Set([history[0], history[(history.length - 1) >> 1], history.at(-1)]);
  return (
    <section class="card">
      <div class="metrics">
        <h2>By turn</h2>
        {METRICS.map(([metric, name]) => (
          <button type="button" data-metric={metric} aria-pressed={metric === 'score'}>
            {name}
          </button>
        ))}
      </div>
      <Live id="chart">
        <div class="plot" data-timeline={JSON.stringify(timeline)}>
          {Object.entries(timeline.metrics).map(([metric, values]) => (
            <Plot metric={metric} {...values} />
          ))}
          <div class="cursor">
            {SEATS.map((seat) => (
              <Emblem seat={seat} />
            ))}
          </div>
        </div>
        <p class="ticks dim small">{[...ticks].map((entry) => entry && <span>{turnText(entry)}</span>)}</p>
        <ul class="legend">
          {SEATS.map((seat) => (
            <li>
              <SeatName seat={seat} name={cast.name(seat, recap.turnLimit)} /> <b class="num" />
            </li>
          ))}
        </ul>
      </Live>
    </section>
  );
}
