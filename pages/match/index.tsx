import type { Recap } from '../../match/recap/format.ts';
import type { Scoreboard } from '../../match/scoreboard.ts';
import { follow } from '../follow.ts';
import { type Page, pageHtml } from '../layout.tsx';
import { Following, scriptOf } from '../live.tsx';
import { isLive, type Summary } from '../summary.ts';
import { Chart } from './chart.tsx';
import { Chat, Moments } from './feeds.tsx';
import { Heading } from './heading.tsx';
import { inheritance, MatchRecord } from './record.tsx';
import { replay } from './replay.ts';
import { FoggedViews, type Pictures, Screen, Transport } from './screens.tsx';
import { Standings } from './standings.tsx';
import { MATCH_STYLE } from './style.ts';

/** For the public, while the match's world is in play. */
export function scoreboardPage(summary: Summary): Page {
  const { match, rank } = summary.scoreboard;
  const body = (
    <>
      <Heading summary={summary} offline={false} />
      <Following stage={`scoreboard ${isLive(summary)}`} />
      <Standings rows={rank} />
      <section class="card">
        <h2>Map, moments and chat</h2>
        <p class="dim">
          {isLive(summary)
            ? 'They would show a player what its fog hides, so they open when the match is over.'
            : 'Another match is using this world, so they open when that is over.'}{' '}
          Sign in with a harness token to watch now.
        </p>
        <form class="sign-in" method="post" action={`/match/${match}/sign-in`}>
          <input
            type="password"
            name="token"
            aria-label="Harness token"
            placeholder="gsvc1.…"
            autocomplete="off"
            required
          />
          <button type="submit">Sign in</button>
        </form>
      </section>
    </>
  );
  return { title: `Match ${match}`, body, style: MATCH_STYLE, script: scriptOf(follow) };
}

interface Story {
  summary: Summary;
  recap: Recap;
  pictures: Pictures;
  signedIn?: boolean;
  offline?: boolean;
}

export function storyPage({ summary, recap, pictures, signedIn = false, offline = false }: Story): Page {
  const { match } = recap;
  const links = offline
    ? { media: 'media/', files: '' }
    : { media: `/media/${match}/`, files: `/bench/matches/${match}/` };
  const started = recap.history.length > 0;
  const notes = recap.seats.map((seat) => inheritance(seat, recap.resumedTurn));
  const standings = <Standings rows={summary.scoreboard.rank} notes={notes} />;
  const body = (
    <>
      <Heading summary={summary} offline={offline} />
      {pictures !== 'videos' && <Following stage={`${pictures} ${started}`} />}
      {started ? (
        <>
          <Transport recap={recap} pictures={pictures} links={links} />
          <div class="stage">
            <section class="card world">
              <Screen viewer={null} pictures={pictures} links={links} />
            </section>
            <Moments recap={recap} />
          </div>
          <div class="results">
            <Chart recap={recap} />
            {standings}
          </div>
          {(pictures === 'videos' || pictures === 'stills') && (
            <FoggedViews recap={recap} pictures={pictures} links={links} />
          )}
          <Chat recap={recap} />
        </>
      ) : (
        standings
      )}
      <MatchRecord recap={recap} links={links} recapLink={offline ? 'recap.json' : `${links.files}recap`} />
      {signedIn && (
        <form class="sign-in" method="post" action="/sign-out">
          <button type="submit">Sign out</button>
        </form>
      )}
    </>
  );
  return { title: `Match ${match}`, body, style: MATCH_STYLE, script: scriptOf(replay, follow), offline };
}

/** The page that a match's directory keeps, which needs no server. */
export function offlinePage(recap: Recap, scoreboard: Scoreboard): string {
  const summary = { title: recap.scenario.name, createdAt: recap.createdAt, scoreboard, stopped: !scoreboard.done };
  return pageHtml(storyPage({ summary, recap, pictures: 'videos', offline: true }));
}
