import { existsSync } from 'node:fs';
import * as z from 'zod';
import type { MatchDirectory } from '../../match/directory.ts';
import { Transcript } from '../../match/transcript/reader.ts';
import { ROLES, SEATS } from '../../seat/seats.ts';
import type { RowOf } from './columns.ts';

// An outside driver may have written anything, so a field of the wrong type is left empty.
const text = z.string().optional().catch(undefined);
const number = z.number().optional().catch(undefined);

const answerSchema = z.object({
  turn: z.int32().optional().catch(undefined),
  time: text,
  model: text,
  systemFingerprint: text,
  finishReason: text,
  estimated: z.boolean().catch(false),
  inputTokens: number,
  cachedInputTokens: number,
  outputTokens: number,
  reasoningTokens: number,
  costUsd: number,
  latencyMs: number,
});

/** One for each billed call in a match's transcripts. */
export async function callRows(match: string, directory: MatchDirectory): Promise<RowOf<'calls'>[]> {
  const rows: RowOf<'calls'>[] = [];
  if (!existsSync(directory.path('transcripts'))) return rows;
  for (const [seat, role] of SEATS.flatMap((one) => ROLES.map((each) => [one, each] as const))) {
    for (const entry of (await Transcript.open(directory, seat, role))?.entries() ?? []) {
      if (entry.kind !== 'answer') continue;
      const call = answerSchema.parse(entry);
      rows.push({
        match,
        seat,
        turn: call.turn,
        role,
        time: call.time,
        model: call.model,
        system_fingerprint: call.systemFingerprint,
        finish_reason: call.finishReason,
        estimated: call.estimated,
        input_tokens: call.inputTokens,
        cached_input_tokens: call.cachedInputTokens,
        output_tokens: call.outputTokens,
        reasoning_tokens: call.reasoningTokens,
        cost_usd: call.costUsd,
        latency_ms: call.latencyMs,
      });
    }
  }
  return rows;
}
