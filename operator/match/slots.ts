import { maxLiveMatches } from '../../match/runtime.ts';
import type { Cache } from '../kube/cache.ts';
import type { Match } from '../kube/kinds.ts';
import { matchIdOf } from '../resources/match.ts';
import { LIVE, oldestFirst, QUEUED, stageOf } from './state.ts';

const DEFAULT_SLOTS = 20;

/** The limit on live matches. Those past it wait, oldest first. */
export class MatchSlots {
  readonly count = maxLiveMatches(DEFAULT_SLOTS);
  /** The ids of matches that have a place, though their status may not say so yet. */
  private readonly promised = new Set<string>();
  private readonly matches: Cache<'Match'>;

  constructor(matches: Cache<'Match'>) {
    this.matches = matches;
  }

  /** Whether a new match would have to wait. */
  areTaken(): boolean {
    return this.free() <= this.matches.count(QUEUED);
  }

  /** The queued matches that there is room for. */
  nextInLine(): Match[] {
    const free = this.free();
    return free > 0 ? this.waiting().sort(oldestFirst).slice(0, free) : [];
  }

  /** Promises a place if there is one. `settle` must follow, once the status is written or has failed to be. */
  take(match: Match): boolean {
    const free = this.free();
    if (free <= 0 || this.waiting().filter((other) => oldestFirst(other, match) < 0).length >= free) return false;
    this.promised.add(matchIdOf(match));
    return true;
  }

  settle(match: Match): void {
    this.promised.delete(matchIdOf(match));
  }

  private waiting(): Match[] {
    return this.matches.inGroup(QUEUED).filter((match) => !this.promised.has(matchIdOf(match)));
  }

  private free(): number {
    const pending = [...this.promised]
      .map((id) => this.matches.get(id))
      .filter((match) => !match || stageOf(match) !== LIVE);
    return this.count - this.matches.count(LIVE) - pending.length;
  }
}
