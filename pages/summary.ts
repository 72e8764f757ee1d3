import type { ExperimentRecord } from '../experiments/record.ts';
import type { ExperimentStatus } from '../experiments/status.ts';
import type { Manifest } from '../match/manifest.ts';
import type { Scoreboard } from '../match/scoreboard.ts';

/** What anyone may know of a match from its manifest. It tells nothing of the world. */
export interface PublicFacts extends Partial<Pick<Manifest, 'experiment' | 'turnMode'>> {
  title: string;
  createdAt: string;
  attempt?: number | undefined;
  hasTeams?: boolean;
  /** In lower case, all that a search looks through. */
  words?: string;
}

/** All that is public of any match. A page for the public is handed this and nothing else. */
export interface Summary extends PublicFacts {
  scoreboard: Scoreboard;
  /** Deleted before its end. */
  stopped: boolean;
}

export function publicFacts(manifest: Manifest): PublicFacts {
  const { id, scenario, createdAt, experiment, turnMode, trial, seats, resumedFrom } = manifest;
  const names = [
    id,
    scenario.id,
    scenario.name,
    experiment,
    turnMode,
    resumedFrom,
    ...seats.map(({ challenger }) => challenger),
  ];
  const hasTeams = seats.some(({ protocols }) => protocols.expert);
  const words = [...new Set(names)].join(' ').toLowerCase();
  return { title: scenario.name, createdAt, experiment, turnMode, attempt: trial?.attempt, hasTeams, words };
}

/** Of a match that nothing plays. */
export const storedSummary = (manifest: Manifest, scoreboard: Scoreboard): Summary => ({
  ...publicFacts(manifest),
  scoreboard,
  stopped: !scoreboard.done,
});

export const isLive = ({ scoreboard, stopped }: Summary): boolean => !scoreboard.done && !stopped;

/** What anyone may know of an experiment. Its suite's digest stays out, since the seeds could be found from it. */
export interface PublicExperiment {
  name: string;
  status: Omit<ExperimentStatus, 'suiteDigest'>;
  capUsd: number | undefined;
}

/** `dataDirectory` is cut from the message, which may name a damaged file. */
export function publicExperiment(
  { name, planned, status: { suiteDigest, ...status } }: ExperimentRecord,
  dataDirectory: string,
): PublicExperiment {
  const message = status.message.replaceAll(`${dataDirectory}/`, '');
  return { name, status: { ...status, message }, capUsd: planned?.spec.spendingCapUsd };
}
