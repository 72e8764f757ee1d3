import type { VNode } from 'preact';
import { emblemPath } from '../match/recap/emblems.ts';
import { seatColour } from '../seat/seats.ts';
import { isLive, type Summary } from './summary.ts';

export function Emblem({ seat }: { seat: number }): VNode {
  return (
    <svg class="emblem" viewBox="-13 -13 26 26" role="img" aria-label={`seat ${seat}`}>
      <path d={emblemPath(seat)} fill={seatColour(seat)} />
    </svg>
  );
}

/** `bdi` keeps a right-to-left label from reordering the text around it. */
export function SeatName({ seat, name }: { seat: number; name: string }): VNode {
  return (
    <span class="seat">
      <Emblem seat={seat} /> <bdi>{name}</bdi>
    </span>
  );
}

export function PhaseTag({ summary }: { summary: Summary }): VNode {
  const { phase, paused } = summary.scoreboard;
  if (summary.stopped) return <span class="tag warn">Stopped early</span>;
  if (paused) return <span class="tag warn">Paused</span>;
  if (phase === 'Running') return <span class="tag live">Live</span>;
  return <span class={phase === 'Finished' ? 'tag' : 'tag warn'}>{phase}</span>;
}

export function When({ time }: { time: string }): VNode {
  return <time datetime={time}>{`${time.slice(0, 10)} ${time.slice(11, 16)} UTC`}</time>;
}

export function progressText(summary: Summary): string {
  const { turn, turns } = summary.scoreboard;
  const reached = Math.min(turn, turns);
  return reached === turns && !isLive(summary) ? `${turns} turns` : `turn ${reached} of ${turns}`;
}

export const figure = (value: number): string => Math.round(value).toLocaleString('en');
