import type {
  LanguageModelV4,
  LanguageModelV4CallOptions,
  LanguageModelV4Prompt,
  SharedV4ProviderOptions,
} from '@ai-sdk/provider';
import type { JsonObject } from '../../../lib/json.ts';
import type { ModelSettings } from '../../../match/profile/capabilities.ts';
import type { ModelChoice } from '../../../match/profile/schema.ts';
import type { Endpoint } from './endpoint.ts';

/** A call's usage as the provider states it. `input` includes the cache's share, and `output` the reasoning. */
export type StatedUsage = Partial<
  Record<'input' | 'cacheRead' | 'cacheWrite' | 'output' | 'reasoning' | 'costUsd', number | undefined>
>;

/** A streamed answer, as far as it has come. */
export interface Received {
  /** In the provider's unstreamed form, for the SDK to read. It has no usage, since the SDK refuses odd figures. */
  body: JsonObject;
  isComplete: boolean;
  /** An error that the provider sent after its status line. */
  error?: unknown;
  /** All that the model wrote: reasoning, text and arguments. */
  written: string;
  usage: StatedUsage;
  model?: string | undefined;
  systemFingerprint?: string | undefined;
  /** What must go back with the answer, beyond what the SDK sends. */
  echo?: SharedV4ProviderOptions;
}

/** Joins a stream's events into one answer. A server that does not stream gives its whole answer as one event. */
export interface Assembler {
  add(event: JsonObject): void;
  /** `hasEnded` is true if the server marked the end of its answer. */
  received(hasEnded: boolean): Received;
}

/**
 * One wire format. Its SDK writes the request and reads the finished answer. The stream between them is joined here,
 * because a cut or malformed stream is still billed, and the SDK would give none of it.
 */
export interface ProviderAdapter {
  model: LanguageModelV4;
  options(prompt: LanguageModelV4Prompt): LanguageModelV4CallOptions;
  /** The SDK's request as it is sent: asking for a stream, and with what the SDK lacks. */
  request(url: string, body: JsonObject): { url: string; body: JsonObject };
  assembler(): Assembler;
}

export interface AdapterSetup {
  choice: ModelChoice;
  settings: ModelSettings;
  endpoint: Endpoint;
  fetch: typeof fetch;
}

export const EPHEMERAL = { type: 'ephemeral' } as const;

/** Undefined for a figure that is missing, negative, not a number, or beyond what any one call could be. */
export function figure(value: unknown, most = 1e8): number | undefined {
  const number = typeof value === 'string' && value.trim() ? Number(value) : value;
  return typeof number === 'number' && number >= 0 && number <= most ? number : undefined;
}

export function sumOf(...values: unknown[]): number | undefined {
  const figures = values.flatMap((value) => figure(value) ?? []);
  return figures.length > 0 ? figures.reduce((a, b) => a + b) : undefined;
}
