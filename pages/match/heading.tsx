import type { VNode } from 'preact';
import type { Scoreboard } from '../../match/scoreboard.ts';
import { Live } from '../live.tsx';
import { PhaseTag, progressText, SeatName, When } from '../parts.tsx';
import { isLive, type Summary } from '../summary.ts';

function duration(seconds: number): string {
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  if (hours > 0) return `${hours} h ${minutes} min`;
  return minutes > 0 ? `${minutes} min ${seconds % 60} s` : `${seconds} s`;
}

function Pending({ scoreboard: { waiting, rank, outage } }: { scoreboard: Scoreboard }): VNode {
  return (
    <ul class="pending">
      {waiting.map(({ seat, seconds, deadlineSeconds }) => (
        <li>
          Waiting for <SeatName seat={seat} name={rank.find((row) => row.seat === seat)?.challenger ?? ''} />{' '}
          <b>{duration(seconds)}</b> <span class="dim">{`· ${duration(deadlineSeconds)} to its deadline`}</span>{' '}
          {outage.includes(seat) && <span class="tag warn">reports a provider outage</span>}
        </li>
      ))}
    </ul>
  );
}

export function Heading({ summary, offline }: { summary: Summary; offline: boolean }): VNode {
  const { scoreboard } = summary;
  const { match, resumedFrom, resumedTurn, error } = scoreboard;
  return (
    <Live id="heading">
      <h1>
        <bdi>{summary.title}</bdi> <PhaseTag summary={summary} />
      </h1>
      <p class="dim">
        <code>{match}</code> · {progressText(summary)} · <When time={summary.createdAt} />
        {resumedFrom && (
          <>
            {` · resumed at turn ${resumedTurn} from `}
            <a href={offline ? `../${resumedFrom}/index.html` : `/match/${resumedFrom}`}>{resumedFrom}</a>
          </>
        )}
      </p>
      {error && <p class="notice">{`This match could not go on, so it ranks nobody: ${error}`}</p>}
      {summary.stopped && <p class="notice">This match was deleted before its end, so its standings are no result.</p>}
      {isLive(summary) && <Pending scoreboard={scoreboard} />}
    </Live>
  );
}
