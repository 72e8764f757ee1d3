import type { JsonObject } from '../../lib/json.ts';
import type { StoredEntry, TranscriptEntry } from '../../match/transcript/entries.ts';
import { TranscriptPacker } from '../../match/transcript/references.ts';
import { LIMITS } from '../../seat/limits.ts';
import type { Report, ReportAnswer, Usage } from '../../seat/report.ts';
import type { CallFailure } from './provider/failure.ts';
import { NO_USAGE } from './spending.ts';

const BATCH_BYTES = LIMITS.bodyBytes - 8 * 1024;
const BATCH_ENTRIES = 100;

type Send = (report: Report) => Promise<ReportAnswer>;

/** Sends a role's usage and transcript to the match, which keeps them: a restarted driver carries on from there. */
export class Reporter {
  usage: Usage;
  /** Stamped on each entry. */
  turn = 0;
  private readonly send: Send;
  private readonly packer: TranscriptPacker;
  private readonly unsent: StoredEntry[] = [];

  constructor(send: Send, redact: (text: string) => string, spent: Usage = NO_USAGE) {
    this.send = send;
    this.packer = new TranscriptPacker(redact);
    this.usage = spent;
  }

  write(entry: TranscriptEntry): void {
    this.unsent.push(...this.packer.pack(this.turn, entry));
  }

  countFailure({ kind, message }: CallFailure): void {
    const { failures } = this.usage;
    this.usage = { ...this.usage, failures: { ...failures, [kind]: (failures[kind] ?? 0) + 1 } };
    this.write({ kind: 'failure', failure: kind, text: message });
  }

  countLostTurn(): void {
    this.usage = { ...this.usage, lostTurns: (this.usage.lostTurns ?? 0) + 1 };
  }

  /** Sends the usage and whatever is new in the transcript. */
  async report(more: Pick<Report, 'outage' | 'usage'> = {}): Promise<void> {
    await this.send({ usage: this.usage, ...more, transcript: await this.lastBatch() });
  }

  /** Reports a request that is about to be sent, and the usage with it. False if the match may not spend more yet. */
  async announce(body: JsonObject, usage: Usage): Promise<boolean> {
    this.write({ kind: 'request', body });
    const transcript = await this.lastBatch();
    const { wait } = await this.send({ usage, calling: true, transcript });
    if (wait) this.unsent.push(...transcript.slice(0, -1));
    return !wait;
  }

  /** Sends the entries that one report has no room for, and gives the rest. */
  private async lastBatch(): Promise<StoredEntry[]> {
    for (;;) {
      const transcript = this.nextBatch();
      if (this.unsent.length === 0) return transcript;
      await this.send({ transcript });
    }
  }

  private nextBatch(): StoredEntry[] {
    let bytes = 0;
    const tooMany = this.unsent.findIndex((entry, index) => {
      bytes += Buffer.byteLength(JSON.stringify(entry));
      return index > 0 && (bytes > BATCH_BYTES || index === BATCH_ENTRIES);
    });
    return this.unsent.splice(0, tooMany === -1 ? this.unsent.length : tooMany);
  }
}
