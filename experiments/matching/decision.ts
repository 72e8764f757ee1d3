import type { MatchHandle } from '../../match/runtime.ts';
import type { Role } from '../../seat/seats.ts';
import type { Service } from '../registry.ts';
import type { Attempt } from './attempts.ts';
import type { MatchStart, Progress } from './progress.ts';

export interface Takeover {
  match: MatchHandle;
  seat: number;
  role: Role;
  service: Service;
}

export interface Decision {
  progress: Progress;
  /** Why the whole experiment stands still. */
  halt: 'Paused' | 'Capped' | 'Invalid' | undefined;
  start: MatchStart[];
  takeOver: Takeover[];
  withdraw: { match: MatchHandle; seat: number }[];
  /** Services whose drivers are to stop. */
  recall: Service[];
  pause: string[];
  unpause: string[];
  /** Matches that are over or void, and still have a resource. */
  stop: Attempt[];
  /** The matches whose clocks the matcher has stopped after this decision. */
  held: string[];
  waitingFor: Set<string>;
  /** The challengers whose provider outages are stopping a clock. */
  outages: Set<string>;
  /** The players of the seats that have parked a match. */
  parkedOn: Set<string>;
  /** The player of each role that is in play. */
  inPlay: string[];
}
