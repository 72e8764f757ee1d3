import type { VNode } from 'preact';
import { Cast } from '../../match/recap/cast.ts';
import type { Recap } from '../../match/recap/format.ts';
import { FRAMES_PER_SECOND, POSTER, type RenderState, type Viewer, videoName } from '../../match/recap/media.ts';
import { lastTurnOf } from '../../match/recap/race.ts';
import { SEATS } from '../../seat/seats.ts';
import { ANY_TURN, useLinks } from '../links.ts';
import { Card, SeatName } from '../parts.tsx';

/** How far the videos have got. Until they exist, the page shows plain maps. */
export type Videos = RenderState['state'] | 'live' | 'unpublished';

const NO_VIDEOS: Partial<Record<Videos, string>> = {
  rendering: 'The videos are being rendered.',
  damaged: 'The videos are being rendered again.',
  failed: 'The videos could not be rendered. "meerkat render" tries again.',
  pending: 'This match has no videos. They appear once it is rendered, which "meerkat render" does.',
};

interface Props {
  recap: Recap;
  videos: Videos;
}

export function Screen({ recap: { match }, videos, viewer }: Props & { viewer: Viewer }): VNode | null {
  const links = useLinks();
  const label = viewer === null ? 'The whole world' : `What seat ${viewer} knew`;
  if (videos === 'rendered') {
    const poster = viewer === null ? links.media(match, POSTER) : undefined;
    return (
      <video
        src={links.media(match, videoName(viewer))}
        poster={poster}
        aria-label={label}
        preload="auto"
        muted
        playsinline
        data-keep=""
      />
    );
  }
  const map = links.map(match, viewer, ANY_TURN);
  return map ? <img data-map={map} alt={label} data-keep="" /> : null;
}

export function Transport({ recap: { match, history }, videos }: Props): VNode {
  const links = useLinks();
  const latest = history.at(-1)?.turn;
  return (
    <>
      {NO_VIDEOS[videos] && (
        <p id="no-videos" class="dim">
          {NO_VIDEOS[videos]}
        </p>
      )}
      <div class="transport" id="transport">
        {videos === 'rendered' && (
          <button type="button" id="play" data-keep="">
            Play
          </button>
        )}
        <span id="date" class="num" />
        {videos === 'rendered' && (
          <a href={links.media(match, videoName(null))} title="The world video on its own, to share or save">
            Video
          </a>
        )}
        <input
          id="turn"
          type="range"
          aria-label="Turn"
          min={history[0]?.turn}
          max={latest}
          value={latest}
          autocomplete="off"
          data-rate={FRAMES_PER_SECOND}
        />
      </div>
    </>
  );
}

export function FoggedViews({ recap, videos }: Props): VNode {
  const links = useLinks();
  const { match, turnLimit } = recap;
  const cast = new Cast(recap);
  return (
    <Card id="views" title="What each seat knew">
      <div class="views">
        {SEATS.map((seat) => (
          <figure>
            <Screen recap={recap} videos={videos} viewer={seat} />
            <figcaption>
              <SeatName seat={seat} name={cast.name(seat, turnLimit)} />{' '}
              {links.seat(match, seat) && (
                <a
                  href={links.turn(match, seat, 1)}
                  data-turn-link={links.turn(match, seat, ANY_TURN)}
                  data-last={lastTurnOf(recap)}
                >
                  Open this turn
                </a>
              )}
            </figcaption>
          </figure>
        ))}
      </div>
      <p class="dim small">Dark is unexplored. Dimmed is remembered, and may be out of date.</p>
    </Card>
  );
}
