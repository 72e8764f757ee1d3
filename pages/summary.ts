import type { Scoreboard } from '../match/scoreboard.ts';

/** All that is public of any match. A page for the public is handed this and nothing else. */
export interface Summary {
  title: string;
  createdAt: string;
  scoreboard: Scoreboard;
  /** Deleted before its end. */
  stopped: boolean;
}

export const isLive = ({ scoreboard, stopped }: Summary): boolean => !scoreboard.done && !stopped;
