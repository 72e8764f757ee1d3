import type { VNode } from 'preact';
import { Cast } from '../../match/recap/cast.ts';
import type { Recap } from '../../match/recap/format.ts';
import { FRAMES_PER_SECOND, POSTER, type Viewer, videoName } from '../../match/recap/media.ts';
import { SEATS } from '../../seat/seats.ts';
import { SeatName } from '../parts.tsx';

/** What there is to watch: the videos, pictures painted on request, or the reason for neither. */
export type Pictures = 'videos' | 'stills' | 'pending' | 'failed';

/** Where a page finds its match's files. Each ends in a slash, or is empty. */
export interface Links {
  media: string;
  files: string;
}

interface Props {
  recap: Recap;
  pictures: Pictures;
  links: Links;
}

export function Screen({ viewer, pictures, links }: Omit<Props, 'recap'> & { viewer: Viewer }): VNode {
  const label = viewer === null ? 'The whole world' : `What seat ${viewer} knew`;
  if (pictures === 'videos') {
    const poster = viewer === null ? links.media + POSTER : undefined;
    return (
      <video
        src={links.media + videoName(viewer)}
        poster={poster}
        aria-label={label}
        preload="auto"
        muted
        playsinline
      />
    );
  }
  if (pictures === 'stills')
    return <img data-still={`${links.files}map.png?${viewer === null ? '' : `seat=${viewer}&`}`} alt={label} />;
  return (
    <p class="dim">
      {pictures === 'pending' ? 'The videos are being rendered…' : 'Rendering failed. "meerkat render" tries again.'}
    </p>
  );
}

export function Transport({ recap: { history }, pictures, links }: Props): VNode {
  const latest = history.at(-1)?.turn;
  return (
    <div class="transport">
      {pictures === 'videos' && (
        <button type="button" id="play">
          Play
        </button>
      )}
      <input
        id="turn"
        type="range"
        aria-label="Turn"
        min={history[0]?.turn}
        max={latest}
        value={latest}
        data-rate={FRAMES_PER_SECOND}
      />
      <span id="date" class="num" />
      {pictures === 'videos' && (
        <a href={links.media + videoName(null)} title="The world video on its own, to share or save">
          Video
        </a>
      )}
    </div>
  );
}

export function FoggedViews({ recap, pictures, links }: Props): VNode {
  const cast = new Cast(recap);
  return (
    <section class="card">
      <h2>What each seat knew</h2>
      <div class="views">
        {SEATS.map((seat) => (
          <figure>
            <Screen viewer={seat} pictures={pictures} links={links} />
            {pictures === 'stills' && (
              <figcaption>
                <SeatName seat={seat} name={cast.name(seat, recap.turnLimit)} />
              </figcaption>
            )}
          </figure>
        ))}
      </div>
      <p class="dim small">Dark is unexplored. Dimmed is remembered, and may be out of date.</p>
    </section>
  );
}
