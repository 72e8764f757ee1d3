import type { VNode } from 'preact';
import type { Scoreboard } from '../../match/scoreboard.ts';
import { isAnchor } from '../../seat/seats.ts';
import { duration, MatchTags, PhaseTag, progressText, SeatName, When } from '../parts.tsx';
import { isLive, type Summary } from '../summary.ts';

/** A place for every seat that a driver plays, waited for or not, so that nothing on the page moves. */
function Pending({ scoreboard: { waiting, rank, outage } }: { scoreboard: Scoreboard }): VNode {
  const played = rank.filter(({ challenger }) => !isAnchor(challenger)).sort((a, b) => a.seat - b.seat);
  return (
    <ul class="clocks">
      {played.map(({ seat, challenger, dnf, alive }) => {
        const clock = waiting.find((one) => one.seat === seat);
        const whyNoClock = dnf || !alive ? 'Out of the match' : 'Not waited for';
        const left = clock && (outage.includes(seat) ? 'provider outage' : `${duration(clock.deadlineSeconds)} left`);
        return (
          <li class={clock ? 'pending' : 'dim'}>
            <SeatName seat={seat} name={challenger} />
            <p class={outage.includes(seat) ? 'notice' : undefined}>
              {clock ? `Waiting for ${duration(clock.seconds)} · ${left}` : whyNoClock}
            </p>
          </li>
        );
      })}
    </ul>
  );
}

export function Heading({ summary }: { summary: Summary }): VNode {
  const { scoreboard } = summary;
  const { match, error, done } = scoreboard;
  return (
    <section id="heading">
      <h1>
        <bdi>{summary.title}</bdi> <PhaseTag summary={summary} />
      </h1>
      <p class="dim">
        <code>{match}</code> · {progressText(summary)} · <When time={summary.createdAt} />{' '}
        <MatchTags summary={summary} />
      </p>
      {error && <p class="notice">{done ? `This match could not go on, so it ranks nobody: ${error}` : error}</p>}
      {summary.stopped && <p class="notice">This match was deleted before its end, so its standings are no result.</p>}
      {isLive(summary) && <Pending scoreboard={scoreboard} />}
    </section>
  );
}
