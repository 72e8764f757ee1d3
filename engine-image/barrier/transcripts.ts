import type { MatchDirectory } from '../../match/directory.ts';
import type { StoredEntry, TranscriptEntry } from '../../match/transcript/entries.ts';
import { packedTranscriptPath, TranscriptWriter } from '../../match/transcript/file.ts';
import { transcriptFile } from '../../match/transcript/reader.ts';
import type { Role } from '../../seat/seats.ts';
import type { Game } from './game.ts';
import type { OrdersEntry } from './journal-entries.ts';

const writers = new WeakMap<MatchDirectory, Map<string, TranscriptWriter>>();

export function writerFor(directory: MatchDirectory, seat: number, role: Role): TranscriptWriter {
  const path = packedTranscriptPath(directory, seat, role);
  return writers.getOrInsert(directory, new Map()).getOrInsertComputed(path, () => new TranscriptWriter(path));
}

export const stamped = (turn: number, entry: TranscriptEntry): StoredEntry => ({
  turn,
  time: new Date().toISOString(),
  ...entry,
});

/** Records what came of a sealed turn's orders, for a seat that has a transcript. No later prompt shows the last turn's. */
export async function recordOutcomes(
  directory: MatchDirectory,
  game: Game,
  { seat, results }: OrdersEntry,
): Promise<void> {
  if (results.length === 0 || !(await transcriptFile(directory, seat, 'defuser'))) return;
  const actions = game.account(seat).stored.map(({ action }) => action);
  const entry = stamped(game.turn, { kind: 'outcomes', actions, results });
  await writerFor(directory, seat, 'defuser').append([entry], game.turn, 'outcomes');
}
