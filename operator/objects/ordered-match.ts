import type { V1OwnerReference } from '@kubernetes/client-node';
import type { MatchOrder } from '../../core/match/order.ts';
import type { Draft } from '../kube/kinds.ts';

/** The Match for a REST request or an experiment. Whoever ordered it hands out the tokens, so it has no drivers. */
export function orderedMatch(name: string, order: MatchOrder, ownerReferences?: V1OwnerReference[]): Draft<'Match'> {
  const scenario = order.resume ? undefined : order.scenario?.id;
  return {
    kind: 'Match',
    metadata: { name, ownerReferences },
    spec: { ...order, scenario, tokenSecrets: false, render: true, paused: false },
  };
}
