import type { MatchDirectory } from '../../match/directory.ts';
import type { StoredEntry, TranscriptEntry } from '../../match/transcript/entries.ts';
import { packedTranscriptPath, TranscriptWriter } from '../../match/transcript/file.ts';
import type { ActionResult, MoveAnswer } from '../../seat/move.ts';
import { moveAnswerText } from '../../seat/text/index.ts';
import { idempotencyKey, type SeatCall } from './calls/call.ts';

const writers = new WeakMap<MatchDirectory, Map<string, TranscriptWriter>>();

/** Within the run's queue: appends to the caller's transcript. False if that is full. */
export function appendToTranscript(call: SeatCall, entries: readonly StoredEntry[]): Promise<boolean> {
  const { match, run, claims } = call;
  const path = packedTranscriptPath(match.directory, claims.seat, claims.role);
  const ofMatch = writers.get(match.directory) ?? new Map<string, TranscriptWriter>();
  const writer = ofMatch.get(path) ?? new TranscriptWriter(path);
  writers.set(match.directory, ofMatch.set(path, writer));
  const key = idempotencyKey(call);
  return writer.append(entries, run.game.turn, key && `${call.endpoint} ${key}`);
}

/**
 * Records a move for a driver that asks. The driver could not do it itself: its last move ends the match, and it may
 * be stopped before any move's answer. The results are kept even where the seat is not told them.
 */
export async function recordMove(
  call: SeatCall,
  actions: unknown[],
  results: ActionResult[],
  answer: MoveAnswer,
): Promise<void> {
  if (call.ctx.query.transcript !== 'true') return;
  const entry: TranscriptEntry = { kind: 'result', tool: 'move', text: moveAnswerText(answer), actions, results };
  await appendToTranscript(call, [{ turn: answer.turn, time: new Date().toISOString(), ...entry }]);
}
