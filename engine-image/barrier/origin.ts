import { randomInt } from 'node:crypto';
import { copyFile, mkdir } from 'node:fs/promises';
import { VERSION } from '../../lib/package.ts';
import { Refusal } from '../../lib/refusal.ts';
import { MatchDirectory } from '../../match/directory.ts';
import { DIRECTORY_FORMAT, type Manifest } from '../../match/manifest.ts';
import { type MatchOrder, type SeatOrder, seatOrderSchema } from '../../match/order.ts';
import { findResumePoint } from '../../match/resume.ts';
import type { TurnRecord } from '../../match/turn-record.ts';
import type { TurnViews } from '../../match/views.ts';
import { ANCHOR, SEATS } from '../../seat/seats.ts';
import { Unplayable } from '../freeciv/errors.ts';
import { engineSettings } from '../freeciv/settings.ts';
import { publishFile } from './publish.ts';

/** What a resumed match starts from, besides its manifest. */
export interface Inheritance {
  save: Buffer;
  /** Every record up to and including the resumed turn's. */
  records: TurnRecord[];
  views: TurnViews;
}

type Origin = Pick<
  Manifest,
  'scenario' | 'seed' | 'turns' | 'seats' | 'settings' | 'resumedFrom' | 'resumedTurn' | 'experiment' | 'trial'
>;

const padded = (seats: SeatOrder[] = []): SeatOrder[] =>
  SEATS.map((seat) => seats[seat] ?? seatOrderSchema.parse({ challenger: ANCHOR }));

function newWorld({
  scenario,
  seed = randomInt(1, 2 ** 31),
  turns = scenario?.turns,
  seats,
  experiment,
  trial,
}: MatchOrder): Origin {
  if (!scenario || !turns) throw new Unplayable('the order names no scenario');
  return {
    scenario,
    seed,
    turns,
    seats: padded(seats),
    settings: engineSettings(scenario, seed, turns),
    experiment,
    trial,
  };
}

/** Copies the source's past, so that the new match stands alone and the source is only ever read. */
async function resumedWorld(dataDirectory: string, directory: MatchDirectory, order: MatchOrder): Promise<Origin> {
  const { source, turn, turns } = await findResumePoint(dataDirectory, order).catch((error) => {
    throw error instanceof Refusal ? new Unplayable(error.message) : error;
  });
  const from = MatchDirectory.of(dataDirectory, source.id);
  await copyFile(from.savePath(turn), directory.savePath(turn));
  for (const past of (await from.recordedTurns()).filter((recorded) => recorded <= turn)) {
    await copyFile(from.viewsPath(past), directory.viewsPath(past));
    await copyFile(from.recordPath(past), directory.recordPath(past));
  }
  const seats = padded(
    order.seats ?? source.seats.map(({ challenger, protocols }) => ({ challenger, protocols, isolation: 'external' })),
  );
  return {
    scenario: source.scenario,
    seed: source.seed,
    turns,
    seats,
    settings: { ...source.settings, endturn: `${turns}` },
    resumedFrom: source.id,
    resumedTurn: turn,
  };
}

/** The stored manifest; on a match's first start, the order is settled into one. */
export async function settleManifest(
  dataDirectory: string,
  id: string,
  order: MatchOrder,
  engine: string,
): Promise<Manifest> {
  const directory = MatchDirectory.of(dataDirectory, id);
  const stored = await directory.manifest();
  if (stored) return stored;
  for (const folder of ['saves', 'turns', 'final']) await mkdir(directory.path(folder), { recursive: true });
  const manifest: Manifest = {
    format: DIRECTORY_FORMAT,
    id,
    createdAt: new Date().toISOString(),
    meerkat: VERSION,
    engine,
    turnDeadlineSeconds: order.turnDeadlineSeconds,
    outageGraceSeconds: order.outageGraceSeconds,
    ...(order.resume ? await resumedWorld(dataDirectory, directory, order) : newWorld(order)),
  };
  await publishFile(directory.manifestPath(), JSON.stringify(manifest, null, 2));
  return manifest;
}

export async function readInheritance(
  directory: MatchDirectory,
  { resumedTurn }: Manifest,
): Promise<Inheritance | undefined> {
  if (resumedTurn === undefined) return undefined;
  try {
    const records: TurnRecord[] = [];
    for (let turn = 1; turn <= resumedTurn; turn++) records.push(await directory.record(turn));
    return { save: await directory.save(resumedTurn), records, views: await directory.views(resumedTurn) };
  } catch (error) {
    throw new Unplayable(
      `turn ${resumedTurn}: what the match was resumed from is damaged: ${(error as Error).message}`,
    );
  }
}
