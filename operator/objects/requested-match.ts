import type { V1OwnerReference } from '@kubernetes/client-node';
import type { MatchSpec } from '../../match/spec.ts';
import type { PlayerRecord } from '../../seat/report.ts';
import { ROLES } from '../../seat/seats.ts';
import type { Draft } from '../kube/kinds.ts';
import { LABELS } from '../names.ts';
import type { DriverSpec } from '../resources/match.ts';

export interface MatchExtras {
  ownerReferences?: V1OwnerReference[] | undefined;
  render?: boolean;
  /** For a role whose pod the operator is to start. */
  driverOf?(player: PlayerRecord): DriverSpec | undefined;
}

/** The Match for a REST request or an experiment. Whoever asked for it hands out the tokens, unless `driverOf` says otherwise. */
export function requestedMatch(
  name: string,
  { scenario, seed, resumedFrom, resumedTurn, ...spec }: MatchSpec,
  { ownerReferences, render = true, driverOf }: MatchExtras = {},
): Draft<'Match'> {
  const origin = resumedFrom
    ? { resume: { match: resumedFrom, turn: resumedTurn } }
    : { customScenario: scenario, seed };
  const seats = spec.seats.map((seat) => {
    const [driver, expertDriver] = ROLES.map((role) => seat.players?.[role]).map(
      (player) => player && driverOf?.(player),
    );
    return { ...seat, driver, expertDriver };
  });
  return {
    kind: 'Match',
    metadata: { name, labels: { [LABELS.requested]: 'true' }, ownerReferences },
    spec: { ...spec, ...origin, seats, tokenSecrets: false, paused: false, render },
  };
}
