import { blankScoreboard, type Scoreboard } from '../../match/scoreboard.ts';
import { notYet } from '../blocked.ts';
import type { Match } from '../kube/kinds.ts';
import type { ConditionUpdate } from '../kube/status.ts';
import { type Launch, type MatchStatus, matchIdOf } from '../resources/match.ts';

/** What one pass learnt about a match. */
export interface MatchUpdate {
  scoreboard: Scoreboard;
  launch?: Launch | undefined;
  sameAs?: string;
  conditions: ConditionUpdate[];
  againMs?: number | undefined;
}

/** The scoreboard as the resource has it. */
export function scoreboardOf(match: Match): Scoreboard {
  const { customScenario: custom, scenario = custom?.id ?? '', turns = 0, seats = [] } = match.spec;
  const { id, observedGeneration, leader, conditions, launch, sameAs, ...stored } = match.status ?? {};
  const challengers = seats.map(({ challenger }) => challenger);
  return { ...blankScoreboard({ id: matchIdOf(match), scenario, turns, challengers }), ...stored };
}

function leaders({ rank }: Scoreboard): string | undefined {
  const first = rank.filter((row) => row.rank === 1).map(({ challenger }) => challenger);
  return first.length > 2 ? `${first.length} tied` : first.join(', ') || undefined;
}

/** The clocks stay out: they tick, and a status must not be written while nothing happens. */
export function statusFields({
  scoreboard,
  launch,
  sameAs,
}: MatchUpdate): Omit<MatchStatus, 'conditions' | 'observedGeneration'> {
  const { match: id, waiting, ...fields } = scoreboard;
  return { id, ...fields, leader: leaders(scoreboard), launch, sameAs };
}

const overConditions = (reason: string, message: string): ConditionUpdate[] => [
  notYet(reason, message),
  { type: 'Finished', holds: true, reason, message, warning: reason === 'Failed' },
];

/** The outcome of a match whose scoreboard says `done`. */
export function ended(scoreboard: Scoreboard, launch: Launch | undefined): MatchUpdate {
  const { phase: reason, error, turn } = scoreboard;
  const message = error ?? `finished at turn ${turn}; first: ${leaders(scoreboard) ?? 'nobody'}`;
  return { scoreboard, launch, conditions: overConditions(reason, message) };
}

/** The outcome of a Match that was applied before, and played to its end as the match `sameAs`. */
export function alreadyPlayed(scoreboard: Scoreboard, sameAs: string): MatchUpdate {
  const message = `this name and spec were played as match ${sameAs}, whose result this is; to play again, use another name`;
  return { scoreboard, sameAs, conditions: overConditions('AlreadyPlayed', message) };
}
