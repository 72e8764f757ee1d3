import type { ClusterConfig } from '../config.ts';
import { type DraftMetadata, type Match, ownedBy } from '../kube/kinds.ts';
import { LABELS, labelsOf, matchName } from '../names.ts';
import { matchIdOf } from '../resources/match.ts';

export const matchSelector = (id: string): Record<string, string> => ({
  [LABELS.component]: 'match',
  [LABELS.match]: id,
});

/** Shared by a match's pod, Service, NetworkPolicy and disruption budget. */
export function matchMetadata({ namespace }: ClusterConfig, match: Match): DraftMetadata {
  const id = matchIdOf(match);
  return {
    name: matchName(id),
    namespace,
    labels: labelsOf('match', { [LABELS.match]: id }),
    ownerReferences: ownedBy(match),
  };
}
