import * as z from 'zod';
import { Refusal } from '../lib/refusal.ts';
import { LIMITS } from './limits.ts';

const count = z.number().min(0).max(1e15);

export const CALL_FAILURES = ['truncation', 'refusal', 'parseFailure', 'contextOverflow', 'outage'] as const;

/** One role's totals since the match began, as its driver reports them. meerkat cannot check them. */
export const usageSchema = z.strictObject({
  calls: count.describe('Billed calls, answered or not.'),
  inputTokens: count,
  cachedInputTokens: count,
  cacheWriteTokens: count.optional(),
  outputTokens: count,
  reasoningTokens: count.optional().describe('Part of outputTokens.'),
  latencyMs: count.describe('Summed over all calls.'),
  costUsd: count.optional(),
  estimatedCalls: count.optional().describe('Calls for which the provider stated no usage, and any under way.'),
  estimatedCostUsd: count.optional().describe("Those calls' part of costUsd."),
  lostTurns: count.optional().describe('Turns in which the model made no move because its answers failed.'),
  failures: z.partialRecord(z.enum(CALL_FAILURES), count),
});
export type Usage = z.output<typeof usageSchema>;

/** `built-in`: meerkat's policies and model driver. `agent`: a command or image that meerkat starts. */
const DRIVER_KINDS = ['built-in', 'agent', 'outside'] as const;
export type DriverKind = (typeof DRIVER_KINDS)[number];

/** Who played a role. Stored loosely, so that a record outlives changes to the profile format. */
export const playerRecordSchema = z.strictObject({
  name: z.string().max(200),
  model: z.string().max(200).optional(),
  fingerprint: z.string().max(128),
  driver: z.enum(DRIVER_KINDS).optional().describe('Whose code played. meerkat sets it.'),
  image: z.string().max(512).optional(),
  identity: z.record(z.string(), z.unknown()),
  capabilities: z.record(z.string(), z.unknown()),
});
export type PlayerRecord = z.output<typeof playerRecordSchema>;

export function checkPlayerRecord(player: PlayerRecord): void {
  if (Buffer.byteLength(JSON.stringify(player)) <= LIMITS.playerRecordBytes) return;
  throw new Refusal(
    413,
    `the player's identity and capabilities are over ${LIMITS.playerRecordBytes} bytes; shorten them`,
  );
}

export const reportSchema = z.strictObject({
  usage: usageSchema.optional(),
  player: playerRecordSchema.optional(),
  outage: z.boolean().optional().describe("True while the role's model provider is down; false once it is back."),
  calling: z.boolean().optional().describe('True before a model call, to ask whether the match may spend more.'),
  transcript: z.array(z.record(z.string(), z.unknown())).max(100).optional().describe('Entries to append.'),
});
export type Report = z.output<typeof reportSchema>;

export const reportAnswerSchema = z.object({
  ok: z.boolean(),
  wait: z.boolean().optional().describe("With calling: the experiment's cap allows no call yet, so ask again."),
});
export type ReportAnswer = z.output<typeof reportAnswerSchema>;
