import { mkdir, mkdtemp, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { MatchDirectory } from '../match/directory.ts';
import { Actors } from '../match/recap/cast.ts';
import type { HistoryEntry, Recap } from '../match/recap/format.ts';
import { frameName, POSTER, renderFolders, SCRATCH_PREFIX, type Viewer, videoName } from '../match/recap/media.ts';
import { dateText } from '../match/recap/wording.ts';
import { type MapView, type TurnViews, viewOf } from '../match/views.ts';
import { SEATS } from '../seat/seats.ts';
import { plainMap } from './plain-map.ts';
import type { Raster } from './raster.ts';
import { SeatScene } from './seat-scene.ts';
import { openVideo, type Video } from './video.ts';
import { WorldScene } from './world-scene.ts';

const ABANDONED_AFTER_MS = 10 * 60_000;

const remove = (folder: string): Promise<void> => rm(folder, { recursive: true, force: true });

interface Film {
  viewer: Viewer;
  raster: Raster;
  paint(view: MapView, entry: HistoryEntry): void | Promise<void>;
}

interface Reel extends Film {
  video: Video;
}

export function filmsOf(directory: MatchDirectory, recap: Recap, { world: map }: TurnViews): Film[] {
  const actors = new Actors(recap);
  const world = new WorldScene(recap, map);
  const seats = SEATS.map((seat): Film => {
    const scene = new SeatScene(seat, map);
    const paint: Film['paint'] = (view, entry) => scene.paint(view, actors.name(seat, entry.turn), dateText(entry));
    return { viewer: seat, raster: scene.raster, paint };
  });
  const paint: Film['paint'] = async (view, entry) =>
    world.paint(view, entry, (await directory.record(entry.turn)).events);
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
  for (const { path, idleMs } of await renderFolders(directory)) if (idleMs > ABANDONED_AFTER_MS) await remove(path);
  const scratch = cleanUp.adopt(await mkdtemp(directory.path(SCRATCH_PREFIX)), remove);
  const publish = async (folder: string, name: string, bytes?: Buffer): Promise<void> => {
    if (bytes) await writeFile(join(scratch, name), bytes);
    await rename(join(scratch, name), directory.path(folder, name));
  };
  for (const folder of ['media', 'saves']) await mkdir(directory.path(folder), { recursive: true });

  const reels: Reel[] = [];
  for (const film of filmsOf(directory, recap, await directory.views(first.turn))) {
    const video = cleanUp.use(await openVideo(join(scratch, videoName(film.viewer)), film.raster));
    reels.push({ ...film, video });
  }

  async function addFrame(reel: Reel, views: TurnViews, entry: HistoryEntry): Promise<void> {
    const { viewer, video, raster } = reel;
    const view = viewOf(views, viewer);
    await reel.paint(view, entry);
    const [png] = await Promise.all([plainMap(view).png(), video.write(raster.bytes)]);
    await publish('saves', frameName(viewer, entry.turn), png);
    if (viewer === null && entry === recap.history.at(-1)) await publish('media', POSTER, await raster.png());
  }

  for (const entry of recap.history) {
    const views = await directory.views(entry.turn);
    await Promise.all(reels.map((reel) => addFrame(reel, views, entry)));
  }
  await Promise.all(reels.map(({ video }) => video.finish()));
  for (const { viewer } of reels) await publish('media', videoName(viewer));
}
