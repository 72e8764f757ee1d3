import type { ComponentChildren, VNode } from 'preact';
import { Cast } from '../../match/recap/cast.ts';
import { lastTurnOf } from '../../match/recap/race.ts';
import { dateText } from '../../match/recap/wording.ts';
import { SEATS } from '../../seat/seats.ts';
import { ANY_TURN, useLinks } from '../links.ts';
import { SeatName } from '../parts.tsx';
import { MARKS, type SeatRecord } from './record.ts';

export function SeatHeading({ record: { recap, seat }, turn }: { record: SeatRecord; turn?: number }): VNode {
  const links = useLinks();
  const { match, scenario, history, turnLimit } = recap;
  const cast = new Cast(recap);
  const entry = history.find((one) => one.turn === turn);
  const nameOf = (one: number): VNode => <SeatName seat={one} name={cast.name(one, turn ?? turnLimit)} />;
  return (
    <section id="heading">
      <p class="dim">
        <a href={`${links.match(match)}${turn ? `#turn=${turn}` : ''}`}>
          <bdi>{scenario.name}</bdi> {match.slice(0, 8)}
        </a>
      </p>
      <h1>
        {nameOf(seat)} · {entry ? dateText(entry) : 'All turns'}
      </h1>
      <nav class="row" aria-label="Seats">
        {SEATS.map((other) => (
          <a
            class="chip"
            id={`seat-${other}`}
            href={turn ? links.turn(match, other, turn) : links.seat(match, other)}
            aria-current={other === seat ? 'page' : undefined}
            data-in-place={turn ? '' : undefined}
          >
            {nameOf(other)}
          </a>
        ))}
      </nav>
    </section>
  );
}

export function TurnNavigation({ record: { recap, seat, marks }, turn }: { record: SeatRecord; turn: number }): VNode {
  const links = useLinks();
  const last = lastTurnOf(recap);
  // A step that leads nowhere stays in its place, and keeps the focus that it may have.
  const step = (id: string, to: number | undefined, label: ComponentChildren): VNode => {
    const exists = to !== undefined && to >= 1 && to <= last;
    return (
      <a
        class="chip"
        id={id}
        href={links.turn(recap.match, seat, exists ? to : turn)}
        aria-disabled={!exists}
        data-in-place=""
      >
        {label}
      </a>
    );
  };
  return (
    <nav class="turns" id="turns" aria-label="Turns">
      <div class="transport">
        {step('previous', turn - 1, '← Previous')}
        {step('next', turn + 1, 'Next →')}
        <a href={links.seat(recap.match, seat)}>Search all turns</a>
        <input
          id="seat-turn"
          type="range"
          aria-label="Turn"
          min={1}
          max={last}
          value={turn}
          autocomplete="off"
          data-turn-link={links.turn(recap.match, seat, ANY_TURN)}
        />
      </div>
      <div class="row">
        {MARKS.map((mark) => {
          const to = marks[mark].find((one) => one > turn);
          return step(`next-${mark.replace(' ', '-')}`, to, `Next ${mark}: ${to ? `turn ${to}` : 'none'}`);
        })}
      </div>
    </nav>
  );
}
