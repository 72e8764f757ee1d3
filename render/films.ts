import { mkdir, mkdtemp, readdir, rename, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ifPresent } from '../lib/files.ts';
import type { MatchDirectory } from '../match/directory.ts';
import { Cast } from '../match/recap/cast.ts';
import type { HistoryEntry, Recap } from '../match/recap/format.ts';
import { frameName, POSTER, type Viewer, videoName } from '../match/recap/media.ts';
import { dateText } from '../match/recap/wording.ts';
import type { MapView, TurnViews } from '../match/views.ts';
import { SEATS } from '../seat/seats.ts';
import { plainMap } from './plain-map.ts';
import type { Raster } from './raster.ts';
import { SeatScene } from './seat-scene.ts';
import { openVideo, type Video } from './video.ts';
import { WorldScene } from './world-scene.ts';

const SCRATCH = { prefix: '.rendering-', abandonedAfterMs: 10 * 60_000 };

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
  const cast = new Cast(recap);
  const world = new WorldScene(recap, map);
  const seats = SEATS.map((seat): Film => {
    const scene = new SeatScene(seat, map);
    const paint: Film['paint'] = (view, entry) => scene.paint(view, cast.name(seat, entry.turn), dateText(entry));
    return { viewer: seat, raster: scene.raster, paint };
  });
  const paint: Film['paint'] = async (view, entry) =>
    world.paint(view, entry, (await directory.record(entry.turn)).events);
  return [{ viewer: null, raster: world.raster, paint }, ...seats];
}

/** A render that was killed leaves its scratch folder. One that still runs writes to its own with every frame. */
async function sweepScratch(directory: MatchDirectory): Promise<void> {
  for (const name of await readdir(directory.root)) {
    const folder = name.startsWith(SCRATCH.prefix) ? await ifPresent(stat(directory.path(name))) : undefined;
    if (folder && Date.now() - folder.mtimeMs > SCRATCH.abandonedAfterMs) await remove(directory.path(name));
  }
}

/**
 * Paints every recorded turn into seven videos and their frames, holding one turn in memory at a time.
 * A file is made in a scratch folder and renamed into place, so a reader never finds part of one.
 */
export async function renderFilms(directory: MatchDirectory, recap: Recap): Promise<void> {
  const [first] = recap.history;
  if (!first) return;
  await using cleanUp = new AsyncDisposableStack();
  await sweepScratch(directory);
  const scratch = cleanUp.adopt(await mkdtemp(directory.path(SCRATCH.prefix)), remove);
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
    const view = viewer === null ? views.world : views.seats[viewer];
    if (!view) throw new Error(`${directory.viewsPath(entry.turn)} has no view of seat ${viewer}`);
    await reel.paint(view, entry);
    const [png] = await Promise.all([plainMap(view).png(), video.write(raster.bytes)]);
    await publish('saves', frameName(viewer, entry.turn), png);
    if (viewer === null && entry === recap.history.at(-1)) await publish('media', POSTER, await raster.png());
  }

  for (const entry of recap.history) {
    const views = await directory.views(entry.turn).catch((error: Error) => {
      throw new Error(`${directory.viewsPath(entry.turn)} cannot be read: ${error.message}`);
    });
    await Promise.all(reels.map((reel) => addFrame(reel, views, entry)));
  }
  await Promise.all(reels.map(({ video }) => video.finish()));
  for (const { viewer } of reels) await publish('media', videoName(viewer));
}
