import type { V1OwnerReference } from '@kubernetes/client-node';
import type { MatchSpec } from '../../match/spec.ts';
import type { Draft } from '../kube/kinds.ts';
import { LABELS } from '../names.ts';

export interface MatchExtras {
  ownerReferences?: V1OwnerReference[] | undefined;
  render?: boolean;
}

/** The Match for a REST request or an experiment. Whoever asked for it hands out the tokens, so it has no drivers. */
export function requestedMatch(
  name: string,
  { scenario, seed, resumedFrom, resumedTurn, ...spec }: MatchSpec,
  { ownerReferences, render = true }: MatchExtras = {},
): Draft<'Match'> {
  const origin = resumedFrom
    ? { resume: { match: resumedFrom, turn: resumedTurn } }
    : { customScenario: scenario, seed };
  return {
    kind: 'Match',
    metadata: { name, labels: { [LABELS.requested]: 'true' }, ownerReferences },
    spec: { ...spec, ...origin, tokenSecrets: false, paused: false, render },
  };
}
