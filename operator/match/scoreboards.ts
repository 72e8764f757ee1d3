import { backOffMs, sleep } from '../../lib/back-off.ts';
import { askBarrier } from '../../match/barrier-client.ts';
import type { Scoreboard } from '../../match/scoreboard.ts';

/** A status is at most this stale, and a fast match is written no more often. Its start and end show at once. */
const POLL_SECONDS = 2;
const BACK_OFF = { firstMs: 25, longestMs: 400 };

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
    let failures = 0;
    while (!signal.aborted && !subscription.latest?.done) {
      const until = subscription.latest?.phase === 'Running' ? 'done' : 'started';
      const address = { id, barrierUrl: subscription.url };
      subscription.latest = (await askBarrier(address, { until, wait: POLL_SECONDS, signal })) ?? null;
      this.onNews(id);
      if (subscription.latest?.phase === 'Running') failures = 0;
      else if (!subscription.latest?.done) await sleep(backOffMs(++failures, BACK_OFF), signal);
    }
  }
}
