import { randomUUID } from 'node:crypto';
import { type Assignment, type Heartbeat, type HeartbeatAnswer, sameAssignment } from '../experiments/heartbeat.ts';
import { sleep } from '../lib/back-off.ts';
import { callJson, isTransient } from '../lib/http-client.ts';
import type { Logger } from '../lib/log.ts';
import { Refusal } from '../lib/refusal.ts';
import type { PlayerRecord } from '../seat/report.ts';

export interface PlayerServiceOptions {
  /** The API. */
  url: string;
  /** Asked before each heartbeat, so that it can be renewed. */
  credential(): string;
  player: PlayerRecord;
  /** Sends drivers straight to their match, so that they play on while the API is away. */
  direct?: boolean;
  /** Plays one role in a fresh process, until the seat is over or the signal aborts. */
  drive(seat: { url: string; token: string; signal: AbortSignal }): Promise<void>;
  log: Logger;
}

const ANSWER_MS = 30_000;
const FAREWELL_MS = 2000;
const RETRY_MS = 250;

/** Offers one player to the matcher, and plays the roles that it is given, one at a time. */
export class PlayerService {
  private readonly options: PlayerServiceOptions;
  private readonly address: string;
  private post: Assignment | null = null;
  private driver: { stop: AbortController; ended: Promise<void> } | undefined;
  /** Cuts the heartbeat in flight short, once what it says is no longer true. */
  private outdated = new AbortController();
  private trouble: string | undefined;

  constructor(options: PlayerServiceOptions) {
    this.options = options;
    const name = encodeURIComponent(options.player.name);
    this.address = `${options.url.replace(/\/+$/, '')}/bench/players/${name}/services/${randomUUID()}`;
  }

  /** Resolves once the signal aborts. Rejects when the API refuses this service for good. */
  async run(signal: AbortSignal): Promise<void> {
    try {
      while (!signal.aborted) await this.beat(signal);
    } finally {
      await this.stopDriver();
      await this.call('DELETE', AbortSignal.timeout(FAREWELL_MS)).catch(() => {});
    }
  }

  private async beat(stopping: AbortSignal): Promise<void> {
    this.outdated = new AbortController();
    const cutShort = AbortSignal.any([stopping, this.outdated.signal]);
    const heartbeat = { player: this.options.player, post: this.post, busy: this.driver !== undefined };
    try {
      const { play, stop } = await this.call(
        'PUT',
        AbortSignal.any([cutShort, AbortSignal.timeout(ANSWER_MS)]),
        heartbeat,
      );
      this.trouble = undefined;
      if (play || (stop && sameAssignment(stop, this.post))) await this.stopDriver();
      if (play) this.startDriver(play);
    } catch (error) {
      if (cutShort.aborted) return;
      const { url } = this.options;
      const { message } = error as Error;
      const refused = error instanceof Refusal;
      const trouble = refused ? `${url} answered ${error.status}: ${message}` : `cannot reach ${url} (${message})`;
      // Whatever is wrong, a match in play is worth finishing.
      if (refused && error.status < 500 && !isTransient(error) && !this.driver) throw new Error(trouble);
      if (trouble !== this.trouble) this.options.log.warn(`no heartbeat: ${trouble}; trying again`);
      this.trouble = trouble;
      await sleep(RETRY_MS, stopping);
    }
  }

  private call(method: string, signal: AbortSignal, heartbeat?: Heartbeat): Promise<HeartbeatAnswer> {
    return callJson(this.address, { method, token: this.options.credential(), body: heartbeat, signal });
  }

  private startDriver({ post, token, barrierUrl }: NonNullable<HeartbeatAnswer['play']>): void {
    const { url, direct, drive, log } = this.options;
    const stop = new AbortController();
    log.info(post, 'playing');
    const ended = drive({ url: (direct && barrierUrl) || url, token, signal: stop.signal })
      .catch((error: Error) => log.error(post, error.message))
      .finally(() => {
        this.driver = undefined;
        this.outdated.abort();
      });
    this.post = post;
    this.driver = { stop, ended };
  }

  private async stopDriver(): Promise<void> {
    this.driver?.stop.abort();
    await this.driver?.ended;
  }
}

/** Runs services of one player until the signal aborts, or one of them is refused for good. */
export async function runServices(count: number, options: PlayerServiceOptions, signal: AbortSignal): Promise<void> {
  const services = Array.from({ length: count }, () => new PlayerService(options).run(signal));
  const failed = (await Promise.allSettled(services)).find((outcome) => outcome.status === 'rejected');
  if (failed) throw failed.reason;
}
