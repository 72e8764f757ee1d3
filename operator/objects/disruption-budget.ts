import type { Draft, DraftMetadata } from '../kube/kinds.ts';

/** Holds a drain back from the one pod that has these labels. A pod with no controller needs an integer here. */
export function disruptionBudget(metadata: DraftMetadata): Draft<'PodDisruptionBudget'> {
  return {
    kind: 'PodDisruptionBudget',
    metadata,
    spec: { minAvailable: 1, selector: { matchLabels: metadata.labels }, unhealthyPodEvictionPolicy: 'AlwaysAllow' },
  };
}
