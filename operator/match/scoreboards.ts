import { setTimeout as sleep } from 'node:timers/promises';
import { barrierStatus } from '../../core/match/barrier-client.ts';
import type { Scoreboard } from '../../core/match/scoreboard.ts';

/** A status is at most this stale, and a fast match is written no more often. Its start and end show at once. */
const POLL_SECONDS = 2;
const FIRST_RETRY_MS = 25;

interface Subscription {
  url: string;
  stop: AbortController;
  /** Null while the barrier does not answer; undefined until it has been asked. */
  latest?: Scoreboard | null;
}

/** Follows the scoreboard of each live match. */
export class Scoreboards {
  private readonly subscriptions = new Map<string, Subscription>();
  private readonly onNews: (id: string) => void;

  constructor(onNews: (id: string) => void) {
    this.onNews = onNews;
  }

  /** The latest from the barrier at this address, which is followed from now on. */
  read(id: string, url: string | undefined): Subscription['latest'] {
    const known = this.subscriptions.get(id);
    if (known && known.url === url) return known.latest;
    this.forget(id);
    if (!url) return null;
    const subscription = { url, stop: new AbortController() };
    this.subscriptions.set(id, subscription);
    void this.follow(id, subscription);
    return undefined;
  }

  forget(id: string): void {
    this.subscriptions.get(id)?.stop.abort();
    this.subscriptions.delete(id);
  }

  private async follow(id: string, subscription: Subscription): Promise<void> {
    const { signal } = subscription.stop;
    let retryMs = FIRST_RETRY_MS;
    while (!signal.aborted && !subscription.latest?.done) {
      const until = subscription.latest?.phase === 'Running' ? 'done' : 'started';
      const answer = await barrierStatus(subscription.url, { until, wait: POLL_SECONDS, signal }).catch(() => null);
      // A dead barrier's address may have passed to another match's.
      subscription.latest = answer?.match === id ? answer : null;
      this.onNews(id);
      if (subscription.latest?.phase === 'Running') retryMs = FIRST_RETRY_MS;
      else if (!subscription.latest?.done) {
        await sleep(retryMs);
        retryMs = Math.min(retryMs * 1.1, POLL_SECONDS * 1000);
      }
    }
  }
}
