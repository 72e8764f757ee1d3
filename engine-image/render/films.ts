import { mkdir, mkdtemp, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { MatchDirectory } from '../../core/match/directory.ts';
import type { TurnViews } from '../../core/match/views.ts';
import { Cast } from '../../core/recap/cast.ts';
import type { HistoryEntry, Recap } from '../../core/recap/format.ts';
import { frameName, POSTER, type Viewer, videoName } from '../../core/recap/media.ts';
import { dateText } from '../../core/recap/wording.ts';
import { SEATS } from '../../core/seats.ts';
import { pngEncoder } from './png.ts';
import type { Raster } from './raster.ts';
import { SeatScene } from './seat-scene.ts';
import { openVideo, type Video } from './video.ts';
import { WorldScene } from './world-scene.ts';

interface Film {
  viewer: Viewer;
  raster: Raster;
  paint(views: TurnViews, entry: HistoryEntry): void | Promise<void>;
}

interface Reel extends Film {
  video: Video;
  encodePng(raster: Raster): Promise<Buffer>;
}

function filmsOf(directory: MatchDirectory, recap: Recap, { world: map }: TurnViews): Film[] {
  const cast = new Cast(recap);
  const world = new WorldScene(recap, map);
  const seats = SEATS.map((seat): Film => {
    const scene = new SeatScene(seat, map);
    const paint: Film['paint'] = (views, entry) => {
      const view = views.seats[seat];
      if (!view) throw new Error(`${directory.viewsPath(entry.turn)} has no view of seat ${seat}`);
      scene.paint(view, cast.name(seat, entry.turn), dateText(entry));
    };
    return { viewer: seat, raster: scene.raster, paint };
  });
  const paint: Film['paint'] = async (views, entry) =>
    world.paint(views.world, entry, (await directory.record(entry.turn)).events);
  return [{ viewer: null, raster: world.raster, paint }, ...seats];
}

/**
 * Paints every recorded turn into seven videos and their frames, holding one turn in memory at a time.
 * A file is made in a scratch folder and renamed into place, so a reader never finds part of one.
 */
export async function renderFilms(directory: MatchDirectory, recap: Recap): Promise<void> {
  const [first] = recap.history;
  if (!first) return;
  await using cleanUp = new AsyncDisposableStack();
  const scratch = cleanUp.adopt(await mkdtemp(directory.path('.rendering-')), (path) =>
    rm(path, { recursive: true, force: true }),
  );
  const publish = async (folder: string, name: string, bytes?: Buffer): Promise<void> => {
    if (bytes) await writeFile(join(scratch, name), bytes);
    await rename(join(scratch, name), directory.path(folder, name));
  };
  for (const folder of ['media', 'saves']) await mkdir(directory.path(folder), { recursive: true });

  const reels: Reel[] = [];
  for (const film of filmsOf(directory, recap, await directory.views(first.turn))) {
    const video = cleanUp.use(await openVideo(join(scratch, videoName(film.viewer)), film.raster));
    reels.push({ ...film, video, encodePng: pngEncoder(film.raster) });
  }

  for (const entry of recap.history) {
    const views = await directory.views(entry.turn);
    await Promise.all(
      reels.map(async ({ viewer, raster, paint, video, encodePng }) => {
        await paint(views, entry);
        const [png] = await Promise.all([encodePng(raster), video.write(raster.bytes)]);
        await publish('saves', frameName(viewer, entry.turn), png);
        if (viewer === null && entry === recap.history.at(-1)) await publish('media', POSTER, png);
      }),
    );
  }
  await Promise.all(reels.map(({ video }) => video.finish()));
  for (const { viewer } of reels) await publish('media', videoName(viewer));
}
