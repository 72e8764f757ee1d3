import { Refusal } from '../lib/refusal.ts';
import { MatchDirectory } from './directory.ts';
import type { Manifest } from './manifest.ts';
import type { MatchOrder } from './order.ts';

export interface ResumePoint {
  source: Manifest;
  turn: number;
  /** The new match's turn limit. */
  turns: number;
}

/** Where a resume would start. A missing or damaged save is refused here, before anything is started. */
export async function findResumePoint(
  dataDirectory: string,
  order: Pick<MatchOrder, 'resume' | 'turns'>,
): Promise<ResumePoint> {
  if (!order.resume) throw new Refusal(400, 'name the match to resume');
  const directory = MatchDirectory.of(dataDirectory, order.resume.match);
  const source = await directory.manifest();
  if (!source) throw new Refusal(404, `no match ${order.resume.match} is stored here; check the id`);

  const recorded = new Set(await directory.recordedTurns());
  const saved = (await directory.savedTurns()).filter((turn) => recorded.has(turn));
  const turn = order.resume.turn ?? saved.at(-1);
  if (turn === undefined) throw new Refusal(404, `match ${source.id} has no save yet, so there is nothing to resume`);
  if (!saved.includes(turn)) {
    const others = saved.length > 0 ? `; its saves run from turn ${saved[0]} to ${saved.at(-1)}` : '';
    throw new Refusal(404, `match ${source.id} has no save of turn ${turn}${others}`);
  }

  // The last turn can be resumed under the limit that it was played under, so that it is never lost.
  const turns = order.turns ?? source.scenario.turns;
  if (order.turns === undefined ? turns < turn : turns <= turn) {
    throw new Refusal(400, `the turn limit would be ${turns}; set turns to more than the resumed turn, ${turn}`);
  }
  await directory.save(turn).catch((error: Error) => {
    throw new Refusal(422, `the save of turn ${turn} is damaged (${error.message}); resume from another turn`);
  });
  return { source, turn, turns };
}
