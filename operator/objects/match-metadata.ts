import type { ClusterConfig } from '../config.ts';
import type { DraftMetadata } from '../kube/kinds.ts';
import { LABELS, labelsOf, matchName } from '../names.ts';

export const matchSelector = (id: string): Record<string, string> => ({
  [LABELS.component]: 'match',
  [LABELS.match]: id,
});

/** Shared by a match's pod, Service and NetworkPolicy. */
export function matchMetadata({ namespace }: ClusterConfig, id: string): DraftMetadata {
  return { name: matchName(id), namespace, labels: labelsOf('match', { [LABELS.match]: id }) };
}
