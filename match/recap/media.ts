import { readFile } from 'node:fs/promises';
import { ifPresent, readJson } from '../../lib/files.ts';
import { SEATS } from '../../seat/seats.ts';
import { type MatchDirectory, turnTag } from '../directory.ts';
import type { Scoreboard } from '../scoreboard.ts';

/** A video has one frame for each entry of the recap's history. */
export const FRAMES_PER_SECOND = 4;

/** Whose view a video shows: a seat's, or null for the whole world. */
export type Viewer = number | null;

const stem = (viewer: Viewer): string => (viewer === null ? 'world' : `seat-P00${viewer}`);
export const videoName = (viewer: Viewer): string => `${stem(viewer)}.mp4`;
export const frameName = (viewer: Viewer, turn: number): string => `${stem(viewer)}-${turnTag(turn)}.png`;
/** The last frame of the world. */
export const POSTER = 'world.png';

/** All that `media/` holds. */
export const MEDIA_FILES: readonly string[] = [POSTER, ...[null, ...SEATS].map(videoName)];

/** The page that opens from disk. */
export const pagePath = (directory: MatchDirectory): string => directory.path('index.html');
export const receiptPath = (directory: MatchDirectory): string => directory.path('rendered.json');
export const renderErrorPath = (directory: MatchDirectory): string => directory.path('render-error.txt');

/** The last thing that a render writes: how far the match had got. */
export type Receipt = Pick<Scoreboard, 'turn' | 'done'>;

export type RenderState = { state: 'pending' | 'rendered' } | { state: 'failed'; error: string };

/** A render of a match that has since played on counts for nothing. */
export async function renderState(directory: MatchDirectory): Promise<RenderState> {
  const receipt = await ifPresent(readJson<Receipt>(receiptPath(directory)));
  if (receipt) {
    const { turn = 0, done = false } = (await directory.scoreboard()) ?? {};
    if (receipt.turn === turn && receipt.done === done) return { state: 'rendered' };
  }
  const error = await ifPresent(readFile(renderErrorPath(directory), 'utf8'));
  return error === undefined ? { state: 'pending' } : { state: 'failed', error };
}
