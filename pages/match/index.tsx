import type { VNode } from 'preact';
import type { Recap } from '../../match/recap/format.ts';
import type { Page } from '../layout.tsx';
import { useLinks } from '../links.ts';
import { Card } from '../parts.tsx';
import { isLive, type Summary } from '../summary.ts';
import { Chart } from './chart.tsx';
import { Chat, Moments } from './feeds.tsx';
import { Heading } from './heading.tsx';
import { inheritance, MatchRecord } from './record.tsx';
import { FoggedViews, Screen, Transport, type Videos } from './screens.tsx';
import { Standings } from './standings.tsx';

function SignIn({ match, refusal }: { match: string; refusal: string | undefined }): VNode | null {
  if (useLinks().home !== 'server') return null;
  return (
    <form class="row" id="sign-in" method="post" action={`/match/${match}/sign-in`} data-keep="">
      <input
        type="password"
        name="token"
        aria-label="Harness token"
        placeholder="Harness token: gsvc1.…"
        autocomplete="off"
        required
      />
      <button type="submit">Sign in to watch now</button>
      {refusal && <p class="notice" role="alert">{`That did not work: ${refusal}`}</p>}
    </form>
  );
}

/** For the public, while the match's world is in play. `refusal` says why a token was not taken. */
export function scoreboardPage(summary: Summary, refusal?: string): Page {
  const { match, rank } = summary.scoreboard;
  const body = (
    <>
      <Heading summary={summary} />
      <Standings rows={rank} />
      <Card id="withheld" title="Map, moments and chat">
        <p class="dim">
          {isLive(summary)
            ? 'They would show a player what its fog hides, so they open when the match is over.'
            : 'Another match or an unfinished experiment is using this world, so they open when that is over.'}
        </p>
        <SignIn match={match} refusal={refusal} />
      </Card>
    </>
  );
  // A refusal answers a form, and its address cannot be loaded again.
  return { title: `Match ${match}`, body, changes: !refusal };
}

interface MatchView {
  summary: Summary;
  recap: Recap;
  videos: Videos;
  signedIn?: boolean;
}

function Replay({ recap, videos, children }: Pick<MatchView, 'recap' | 'videos'> & { children: VNode }): VNode {
  const hasPictures = useLinks().home !== 'directory' || videos === 'rendered';
  return (
    <>
      <Transport recap={recap} videos={videos} />
      <div class={hasPictures ? 'stage' : undefined} id="stage">
        {hasPictures && (
          <div class="card world">
            <Screen recap={recap} videos={videos} viewer={null} />
          </div>
        )}
        <Moments recap={recap} />
      </div>
      <div class="results" id="results">
        <Chart recap={recap} />
        {children}
      </div>
      {hasPictures && <FoggedViews recap={recap} videos={videos} />}
      <Chat recap={recap} />
    </>
  );
}

export function matchPage({ summary, recap, videos, signedIn = false }: MatchView): Page {
  const notes = recap.seats.map((seat) => inheritance(seat, recap.resumedTurn));
  const standings = <Standings rows={summary.scoreboard.rank} notes={notes} />;
  const body = (
    <>
      <Heading summary={summary} />
      {recap.history.length > 0 ? (
        <Replay recap={recap} videos={videos}>
          {standings}
        </Replay>
      ) : (
        standings
      )}
      <MatchRecord recap={recap} />
      {signedIn && (
        <form class="row" id="sign-out" method="post" action="/sign-out">
          <button type="submit">Sign out</button>
        </form>
      )}
    </>
  );
  return { title: `Match ${recap.match}`, body, changes: videos !== 'rendered' };
}
