import type { ComponentChildren, VNode } from 'preact';
import { counted } from '../lib/counted.ts';
import { emblemPath } from '../match/recap/emblems.ts';
import { seatColour } from '../seat/seats.ts';
import { useLinks } from './links.ts';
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
  return reached === turns && !isLive(summary) ? counted(turns, 'turn') : `turn ${reached} of ${turns}`;
}

export const figure = (value: number): string => Math.round(value).toLocaleString('en');

export function duration(seconds: number): string {
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  if (hours > 0) return `${hours} h ${minutes} min`;
  return minutes > 0 ? `${minutes} min ${seconds % 60} s` : `${seconds} s`;
}

export function Card({
  title,
  id,
  children,
}: {
  title: ComponentChildren;
  id?: string;
  children: ComponentChildren;
}): VNode {
  return (
    <section class="card" id={id}>
      <h2>{title}</h2>
      {children}
    </section>
  );
}

/** A box that scrolls, and that the keyboard can reach to do so. */
export function Scrolling({
  label,
  class: classes = 'scroll',
  children,
}: {
  label: string;
  class?: string;
  children: ComponentChildren;
}): VNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a box that scrolls must take the focus
    <section class={classes} aria-label={label} tabIndex={0}>
      {children}
    </section>
  );
}

/** One row of a `dl`. */
export function Fact({ name, children }: { name: string; children: ComponentChildren }): VNode {
  return (
    <>
      <dt>{name}</dt>
      <dd>{children}</dd>
    </>
  );
}

/** What tells a match from its neighbours, with links to where it came from. */
export function MatchTags({ summary }: { summary: Summary }): VNode {
  const links = useLinks();
  const { experiment, attempt = 1, turnMode, hasTeams, scoreboard } = summary;
  const { resumedFrom, resumedTurn } = scoreboard;
  return (
    <span class="tags">
      {experiment && <a class="tag" href={links.experiment(experiment)}>{`experiment ${experiment}`}</a>}
      {attempt > 1 && <span class="tag warn">{`attempt ${attempt}`}</span>}
      {resumedFrom && (
        <a class="tag" href={links.match(resumedFrom)}>{`from turn ${resumedTurn} of ${resumedFrom.slice(0, 8)}`}</a>
      )}
      {turnMode && <span class="tag">{`${turnMode} turns`}</span>}
      {hasTeams && <span class="tag">teams</span>}
    </span>
  );
}
