import type { SeatClient } from '../../seat/client.ts';
import { LIMITS } from '../../seat/limits.ts';
import type { Report, Usage } from '../../seat/report.ts';
import type { CallFailure } from './provider/failure.ts';
import type { Spend } from './spending.ts';

/** Two texts of this length fit in a report even if every character needs a six-byte escape. */
const TEXT_LENGTH = 20_000;
const BATCH_BYTES = LIMITS.bodyBytes - 8 * 1024;
const BATCH_ENTRIES = 100;

export type TranscriptEntry = { kind: 'system' | 'prompt' | 'answer' | 'result' | 'failure' | 'event' } & Record<
  string,
  string | number | undefined
>;

export const clipped = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length - 6).toWellFormed()} [cut]` : text;

/** A role's usage and transcript. The barrier keeps them, so a restarted driver carries on from its last report. */
export class UsageLog {
  readonly usage: Usage;
  /** Stamped on each entry. */
  turn = 0;
  private readonly client: SeatClient;
  private readonly redact: (text: string) => string;
  private unsent: TranscriptEntry[] = [];

  constructor(client: SeatClient, redact: (text: string) => string, spent: Usage | undefined) {
    this.client = client;
    this.redact = redact;
    this.usage = spent ?? {
      calls: 0,
      inputTokens: 0,
      cachedInputTokens: 0,
      outputTokens: 0,
      latencyMs: 0,
      failures: {},
    };
  }

  write(entry: TranscriptEntry): void {
    const fields = Object.entries(entry).map(([name, value]) => [
      name,
      typeof value === 'string' ? clipped(this.redact(value), TEXT_LENGTH) : value,
    ]);
    this.unsent.push({ turn: this.turn, ...Object.fromEntries(fields) });
  }

  countCall(spend: Spend, latencyMs: number): void {
    const { usage } = this;
    usage.calls++;
    usage.latencyMs += latencyMs;
    usage.inputTokens += spend.inputTokens;
    usage.cachedInputTokens += spend.cachedInputTokens;
    usage.outputTokens += spend.outputTokens;
    if (spend.costUsd !== undefined) usage.costUsd = (usage.costUsd ?? 0) + spend.costUsd;
  }

  countFailure({ kind, message }: CallFailure): void {
    this.usage.failures[kind] = (this.usage.failures[kind] ?? 0) + 1;
    this.write({ kind: 'failure', failure: kind, text: message });
  }

  /** Sends the usage and whatever is new in the transcript. */
  async report(more: Pick<Report, 'outage'> = {}): Promise<void> {
    do {
      await this.client.report({ ...more, usage: this.usage, transcript: this.nextBatch() });
    } while (this.unsent.length > 0);
  }

  private nextBatch(): TranscriptEntry[] {
    let bytes = 0;
    const tooMany = this.unsent.findIndex((entry, index) => {
      bytes += Buffer.byteLength(JSON.stringify(entry));
      return index > 0 && (bytes > BATCH_BYTES || index === BATCH_ENTRIES);
    });
    return this.unsent.splice(0, tooMany === -1 ? this.unsent.length : tooMany);
  }
}
