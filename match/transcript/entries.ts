import type { JsonObject } from '../../lib/json.ts';
import type { ActionResult } from '../../seat/move.ts';
import type { CALL_FAILURES } from '../../seat/report.ts';

/** What one call took. The cache's tokens are part of the input, and reasoning is part of the output. */
export interface Spend {
  inputTokens: number;
  cachedInputTokens: number;
  cacheWriteTokens: number;
  outputTokens: number;
  reasoningTokens: number;
  costUsd?: number | undefined;
  /** The provider did not state every count. */
  estimated?: true | undefined;
}

/** One billed call. */
interface AnswerEntry extends Spend {
  kind: 'answer';
  text: string;
  reasoning?: string | undefined;
  /** Tool calls, with their arguments as the model wrote them. */
  calls?: { tool: string; input: string }[];
  finishReason?: string;
  /** It failed, and `text` is all that had come. */
  incomplete?: true;
  latencyMs: number;
  /** The version that answered, in the provider's words. */
  model?: string | undefined;
  systemFingerprint?: string | undefined;
}

/** What meerkat's own driver and barrier write. */
export type TranscriptEntry =
  | { kind: 'system' | 'prompt' | 'event'; text: string }
  | { kind: 'request'; body: JsonObject }
  | AnswerEntry
  | { kind: 'result'; tool: string; text: string; actions?: unknown[]; results?: ActionResult[] }
  | { kind: 'outcomes'; actions: unknown[]; results: ActionResult[] }
  | { kind: 'failure'; failure: (typeof CALL_FAILURES)[number]; text: string };

/** An entry as it is read back. An outside driver may have written anything, so a reader checks what it uses. */
export type StoredEntry = JsonObject;
