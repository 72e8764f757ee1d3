import type { Draft, DraftMetadata } from '../kube/kinds.ts';

/** Holds a drain back from the pods that have these labels. Pods with no controller need an integer here. */
export function disruptionBudget(
  metadata: DraftMetadata,
  minAvailable: number | '100%' = 1,
): Draft<'PodDisruptionBudget'> {
  return {
    kind: 'PodDisruptionBudget',
    metadata,
    spec: { minAvailable, selector: { matchLabels: metadata.labels }, unhealthyPodEvictionPolicy: 'AlwaysAllow' },
  };
}
