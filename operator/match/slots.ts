import { maxLiveMatches } from '../../match/runtime.ts';
import type { Cache } from '../kube/cache.ts';
import type { Match } from '../kube/kinds.ts';
import { isLive, isQueued, oldestFirst } from './state.ts';

const DEFAULT_SLOTS = 20;

/** The limit on live matches. Those past it wait, oldest first. */
export class MatchSlots {
  readonly count = maxLiveMatches(DEFAULT_SLOTS);
  /** Promised to matches whose status does not say so yet. */
  private readonly promised = new Set<string>();
  private readonly matches: Pick<Cache<'Match'>, 'all'>;

  constructor(matches: Pick<Cache<'Match'>, 'all'>) {
    this.matches = matches;
  }

  /** Whether a new match would have to wait. */
  areTaken(): boolean {
    return this.free() <= this.matches.all().filter(isQueued).length;
  }

  /** The queued matches that there is room for. */
  nextInLine(): Match[] {
    const free = this.free();
    return free > 0 ? this.waiting().sort(oldestFirst).slice(0, free) : [];
  }

  /** Promises a place if there is one. `settle` must follow, once the status is written or has failed to be. */
  take(match: Match): boolean {
    const ahead = this.waiting().filter((other) => oldestFirst(other, match) < 0);
    if (ahead.length >= this.free()) return false;
    this.promised.add(match.metadata.uid);
    return true;
  }

  settle(match: Match): void {
    this.promised.delete(match.metadata.uid);
  }

  private waiting(): Match[] {
    return this.matches.all().filter((match) => isQueued(match) && !this.promised.has(match.metadata.uid));
  }

  private free(): number {
    const taken = this.matches
      .all()
      .filter((match) => (isLive(match) && !match.status?.parked) || this.promised.has(match.metadata.uid));
    return this.count - taken.length;
  }
}
