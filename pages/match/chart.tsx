import { line } from 'd3-shape';
import type { VNode } from 'preact';
import { Cast } from '../../match/recap/cast.ts';
import type { Recap } from '../../match/recap/format.ts';
import { seriesOf } from '../../match/recap/race.ts';
import { dateText, turnText } from '../../match/recap/wording.ts';
import { SCORE_PARTS } from '../../match/turn-record.ts';
import { SEATS, seatColour } from '../../seat/seats.ts';
import { Emblem, figure, SeatName } from '../parts.tsx';
import type { Timeline } from './timeline.ts';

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

function timelineOf(recap: Recap): Timeline {
  const { history } = recap;
  const states = SEATS.map((seat) => seriesOf(recap, seat));
  const metrics = METRICS.map(([metric]) => {
    const series = states.map((own) => own.map((state) => state[metric]));
    return [metric, { series, top: roundTop(Math.max(...series.map((values) => Math.max(1, ...values)))) }];
  });
  const parts = states.map((own) =>
    own.map(({ scoreParts }) => (scoreParts ? SCORE_PARTS.map((part) => scoreParts[part]) : [])),
  );
  return {
    firstTurn: history[0]?.turn ?? 1,
    dates: history.map(dateText),
    metrics: Object.fromEntries(metrics),
    parts,
  };
}

function Plot({
  metric,
  series,
  top,
  frames,
}: { metric: string; frames: number } & Timeline['metrics'][string]): VNode {
  const path = line<number>()
    .x((_, index) => (index / Math.max(1, frames - 1)) * 1000)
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

/** Each seat's value at the cursor, and what its score is made of there. The browser fills them in. */
function Legend({ recap, hasParts }: { recap: Recap; hasParts: boolean }): VNode {
  const cast = new Cast(recap);
  return (
    <>
      <ul class="legend">
        {SEATS.map((seat) => {
          const dnfTurn = recap.standings.find((row) => row.seat === seat)?.dnfTurn;
          return (
            <li>
              <span>
                <SeatName seat={seat} name={cast.name(seat, recap.turnLimit)} />{' '}
                {dnfTurn !== undefined && <span class="tag warn">{`until turn ${dnfTurn}`}</span>}
              </span>
              <b class="num" />
              {hasParts && (
                <span class="parts">
                  {SCORE_PARTS.map((part) => (
                    <span class={part} title={part} />
                  ))}
                </span>
              )}
            </li>
          );
        })}
      </ul>
      {hasParts && (
        <p class="key dim small">
          The score's points come from{' '}
          {SCORE_PARTS.map((part) => (
            <span class={part}>{part === 'units' ? 'units built and killed' : part}</span>
          ))}
        </p>
      )}
    </>
  );
}

/** Every metric is drawn here; the browser shows one, and moves the cursor. */
export function Chart({ recap }: { recap: Recap }): VNode {
  const { history } = recap;
  const timeline = timelineOf(recap);
  const ticks = new Set([history[0], history[(history.length - 1) >> 1], history.at(-1)]);
  return (
    <section class="card" id="chart">
      <div class="metrics">
        <h2>By turn</h2>
        {METRICS.map(([metric, name]) => (
          <button type="button" data-metric={metric} aria-pressed={metric === 'score'}>
            {name}
          </button>
        ))}
      </div>
      <div class="plot" data-timeline={JSON.stringify(timeline)}>
        {Object.entries(timeline.metrics).map(([metric, values]) => (
          <Plot metric={metric} frames={history.length} {...values} />
        ))}
        <div class="cursor">
          {SEATS.map((seat) => (
            <Emblem seat={seat} />
          ))}
        </div>
      </div>
      <p class="ticks dim small">{[...ticks].map((entry) => entry && <span>{turnText(entry)}</span>)}</p>
      <Legend recap={recap} hasParts={timeline.parts.flat(2).length > 0} />
    </section>
  );
}
