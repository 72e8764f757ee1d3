import type { V1OwnerReference } from '@kubernetes/client-node';
import type { MatchOrder } from '../../match/order.ts';
import type { Draft } from '../kube/kinds.ts';

export interface OrderExtras {
  ownerReferences?: V1OwnerReference[] | undefined;
  render?: boolean;
}

/** The Match for a REST request or an experiment. Whoever ordered it hands out the tokens, so it has no drivers. */
export function orderedMatch(
  name: string,
  { scenario: customScenario, ...order }: MatchOrder,
  { ownerReferences, render = true }: OrderExtras = {},
): Draft<'Match'> {
  return {
    kind: 'Match',
    metadata: { name, ownerReferences },
    spec: { ...order, customScenario, tokenSecrets: false, paused: false, render },
  };
}
