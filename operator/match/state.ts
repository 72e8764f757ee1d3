import { compareText } from '../../lib/names.ts';
import type { Match } from '../kube/kinds.ts';
import { conditionOf } from '../kube/status.ts';

export const QUEUED = 'Queued';
export const LIVE = 'Live';
/** Live, but it has given its place up for now. */
export const PARKED = 'Parked';

export const isOver = ({ status }: Match): boolean => status?.done === true;

export const hasBegun = ({ status }: Match): boolean => !!status?.turn && status.phase !== 'Pending';

/** It holds one of the installation's slots. */
export const isLive = (match: Match): boolean => !!match.status?.launch && !isOver(match);

export const isQueued = (match: Match): boolean =>
  conditionOf(match, 'Ready')?.reason === QUEUED && !match.metadata.deletionTimestamp;

/** The group that the cache keeps a Match in. */
export function stageOf(match: Match): string | undefined {
  if (isLive(match)) return match.status?.parked ? PARKED : LIVE;
  return isQueued(match) ? QUEUED : undefined;
}

/** Timestamps have whole seconds, so names break ties. */
export function oldestFirst({ metadata: a }: Match, { metadata: b }: Match): number {
  return compareText(a.creationTimestamp, b.creationTimestamp) || compareText(a.name, b.name);
}
