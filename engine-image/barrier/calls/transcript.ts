import type { StoredEntry, TranscriptEntry } from '../../../match/transcript/entries.ts';
import type { ActionResult, MoveAnswer } from '../../../seat/move.ts';
import { moveAnswerText } from '../../../seat/text/index.ts';
import { stamped, writerFor } from '../transcripts.ts';
import { idempotencyKey, type SeatCall } from './call.ts';

/** Within the run's queue: appends to the caller's transcript. False if that is full. */
export function appendToTranscript(call: SeatCall, entries: readonly StoredEntry[]): Promise<boolean> {
  const { match, run, claims } = call;
  const key = idempotencyKey(call);
  const writer = writerFor(match.directory, claims.seat, claims.role);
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
  await appendToTranscript(call, [stamped(answer.turn, entry)]);
}
