import { readdir, readFile, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { ifPresent } from '../../lib/files.ts';
import { SEATS } from '../../seat/seats.ts';
import { asJson, DamagedFile, readStored, rebuild } from '../damage.ts';
import { type MatchDirectory, turnTag } from '../directory.ts';
import { RenderRequests } from '../render-requests.ts';
import type { Scoreboard } from '../scoreboard.ts';

/** A video has one frame for each entry of the recap's history. */
export const FRAMES_PER_SECOND = 4;

/** Whose view a video shows: a seat's, or null for the whole world. */
export type Viewer = number | null;

const stem = (viewer: Viewer): string => (viewer === null ? 'world' : `seat-P00${viewer}`);
export const videoName = (viewer: Viewer): string => `${stem(viewer)}.mp4`;
export const frameName = (viewer: Viewer, turn: number): string => `${stem(viewer)}-${turnTag(turn)}.png`;
export const isFrameName = (name: string): boolean => /^(world|seat-P\d+)-T\d+\.png$/.test(name);
/** The last frame of the world. */
export const POSTER = 'world.png';

/** All that `media/` holds. */
export const MEDIA_FILES: readonly string[] = [POSTER, ...[null, ...SEATS].map(videoName)];

/** The page that opens from disk. */
export const pagePath = (directory: MatchDirectory): string => directory.path('index.html');
export const receiptPath = (directory: MatchDirectory): string => directory.path('rendered.json');
export const renderErrorPath = (directory: MatchDirectory): string => directory.path('render-error.txt');

/** What a render writes, apart from the frames. */
const OUTPUTS = ['recap.json', 'index.html', ...MEDIA_FILES.map((name) => `media/${name}`)];

/** The last thing that a render writes: how far the match had got, and the length of each file. */
export type Receipt = Pick<Scoreboard, 'turn' | 'done'> & { bytes?: Record<string, number> };

export async function outputBytes(directory: MatchDirectory): Promise<Record<string, number>> {
  const sizeOf = async (name: string) => [name, (await ifPresent(stat(directory.path(name))))?.size ?? 0];
  return Object.fromEntries(await Promise.all(OUTPUTS.map(sizeOf)));
}

export type RenderState =
  | { state: 'pending' | 'rendering' | 'rendered' }
  | { state: 'failed'; error: string }
  | { state: 'damaged'; damage: DamagedFile };

/** Undefined unless the match has been rendered as it now stands. */
async function stateByReceipt(directory: MatchDirectory): Promise<RenderState | undefined> {
  const bytes = await outputBytes(directory);
  let receipt: Receipt;
  try {
    receipt = await readStored(receiptPath(directory), asJson<Receipt>);
  } catch (damage) {
    if (!(damage instanceof DamagedFile)) throw damage;
    return damage.isMissing && Object.values(bytes).includes(0) ? undefined : { state: 'damaged', damage };
  }
  const { turn = 0, done = false } = (await directory.scoreboard()) ?? {};
  if (receipt.turn !== turn || receipt.done !== done) return undefined;
  // A match that never reached its first turn has no videos.
  const wrong = OUTPUTS.find((name) =>
    receipt.bytes ? bytes[name] !== receipt.bytes[name] : turn > 0 && !bytes[name],
  );
  if (!wrong) return { state: 'rendered' };
  return { state: 'damaged', damage: new DamagedFile(directory.path(wrong), new Error('its length has changed')) };
}

/** A render works in a folder of its own, and writes to it with every frame. One that was killed leaves it behind. */
export const SCRATCH_PREFIX = '.rendering-';

/** Each such folder, with the milliseconds since it was written to. */
export async function renderFolders(directory: MatchDirectory): Promise<{ path: string; idleMs: number }[]> {
  const names = ((await ifPresent(readdir(directory.root))) ?? []).filter((name) => name.startsWith(SCRATCH_PREFIX));
  return Array.fromAsync(names, async (name) => {
    const path = directory.path(name);
    return { path, idleMs: Date.now() - ((await ifPresent(stat(path)))?.mtimeMs ?? 0) };
  });
}

export async function renderState(directory: MatchDirectory): Promise<RenderState> {
  const state = await stateByReceipt(directory);
  if (state?.state === 'rendered') return state;
  if ((await renderFolders(directory)).some(({ idleMs }) => idleMs < 30_000)) return { state: 'rendering' };
  const error = await ifPresent(readFile(renderErrorPath(directory), 'utf8'));
  return error === undefined ? (state ?? { state: 'pending' }) : { state: 'failed', error };
}

/** The same, and it has the match rendered again if a file is damaged, or was pruned. */
export async function mendedRenderState(directory: MatchDirectory): Promise<RenderState> {
  const render = await renderState(directory);
  if (render.state !== 'damaged') return render;
  // In a cluster the operator renders, in Jobs. The chart sets this for the API.
  const { MEERKAT_RENDER_REQUESTS: dataDirectory } = process.env;
  if (dataDirectory) await new RenderRequests(dataDirectory).add(basename(directory.root)).catch(() => {});
  else void rebuild('render', directory.root, render.damage.message);
  return render;
}
