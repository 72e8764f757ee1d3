// The rows of `seat_turns`, `actions`, `messages` and `treaties`, from a match's turn records and its journal.
import { UNCOUNTED } from '../../engine-image/barrier/move.ts';
import { foldName } from '../../lib/names.ts';
import { isIllegal, type LoggedAction, resultOf, type SeatLog, type SeatTurn } from '../../match/seat-log.ts';
import type { TurnRecord } from '../../match/turn-record.ts';
import { type Action, actionSchema } from '../../seat/actions.ts';
import type { RowOf } from './columns.ts';

export interface Play {
  match: string;
  /** Every one, from turn 1. */
  records: readonly TurnRecord[];
  /** A resumed match's own play begins here. */
  firstTurn: number;
  log: SeatLog;
}

const TYPES = new Map<unknown, Action['type']>(
  actionSchema.options.flatMap(
    ({ shape: { type } }) =>
      [
        [type.value, type.value],
        [foldName(type.value), type.value],
      ] as const,
  ),
);

/** Names match in any letter case, and anything at all may have been sent. */
function typeOf({ action }: LoggedAction): Action['type'] | undefined {
  const { type } = Object(action);
  return TYPES.get(type) ?? (typeof type === 'string' ? TYPES.get(foldName(type)) : undefined);
}

/** The record after a turn says who played it. */
const playedBy = ({ records }: Play, turn: number, seat: number): string | null | undefined =>
  records[turn]?.playedBy[seat];

function costOf(done: SeatTurn | undefined): number | undefined {
  const priced = Object.values(done?.usage ?? {}).filter(({ after }) => after.costUsd !== undefined);
  if (priced.length === 0) return undefined;
  return priced.reduce((sum, { before, after }) => sum + (after.costUsd ?? 0) - (before?.costUsd ?? 0), 0);
}

export function seatTurnRows(play: Play): RowOf<'seat_turns'>[] {
  const { match, records, firstTurn, log } = play;
  return records.slice(firstTurn - 1).flatMap(({ turn, final, year, seats }) =>
    seats.map((state) => {
      const { seat, scoreParts, rates } = state;
      const done = log[seat]?.get(turn);
      return {
        match,
        seat,
        turn,
        final,
        year,
        played_by: playedBy(play, turn, seat),
        alive: state.alive,
        score: state.score,
        score_citizens: scoreParts?.citizens,
        score_technologies: scoreParts?.technologies,
        score_wonders: scoreParts?.wonders,
        score_units: scoreParts?.units,
        citizens: state.citizens,
        technologies: state.techs,
        cities: state.cities,
        units: state.units,
        gold: state.gold,
        known_tiles: state.known,
        government: state.government,
        tax: rates?.tax,
        luxury: rates?.luxury,
        science: rates?.science,
        idle_units: state.idleUnits,
        actions: done?.accepted ?? 0,
        illegal: done?.illegal ?? 0,
        cost_usd: costOf(done),
      };
    }),
  );
}

/** A journal of format 1 has only the counts, which become actions with no type. */
function actionsOf({ actions, accepted, illegal }: SeatTurn): LoggedAction[] {
  const unlogged = (ok: boolean, count: number): LoggedAction[] =>
    new Array(Math.max(0, count)).fill({ action: null, ok });
  return [
    ...unlogged(true, accepted - actions.filter(isCounted).length),
    ...unlogged(false, illegal - actions.filter(isIllegal).length),
    ...actions,
  ];
}

function isCounted(logged: LoggedAction): boolean {
  const type = typeOf(logged);
  return logged.ok && !(type && UNCOUNTED.includes(type));
}

export function actionRows({ match, log }: Play): RowOf<'actions'>[] {
  const rows: RowOf<'actions'>[] = [];
  for (const [seat, turns] of log.entries()) {
    for (const [turn, done] of turns) {
      for (const [position, logged] of actionsOf(done).entries()) {
        const { ok, code, error, outcome } = logged;
        rows.push({
          match,
          seat,
          turn,
          position,
          type: typeOf(logged),
          ok,
          code,
          error,
          counted: isCounted(logged),
          illegal: isIllegal(logged),
          outcome: typeof outcome === 'object' ? (outcome.ok ? 'done' : outcome.code) : outcome,
        });
      }
    }
  }
  return rows;
}

export function messageRows({ match, records, firstTurn, log }: Play): RowOf<'messages'>[] {
  const chat = records
    .slice(firstTurn)
    .flatMap((record) => record.chat)
    .map(({ turn, from, to, text }) => ({
      match,
      seat: from,
      turn,
      channel: 'chat',
      role: 'defuser',
      to_seat: to,
      text,
    }));
  const team = log.flatMap((turns, seat) =>
    [...turns].flatMap(([turn, { messages }]) =>
      messages.map(({ role, text }) => ({ match, seat, turn, channel: 'team', role, to_seat: null, text })),
    ),
  );
  return [...chat, ...team];
}

/** Which of two seats accepted the other's offer in a turn. The engine's AI leaves no action behind. */
function accepter({ log }: Play, turn: number, seats: readonly number[]): number | undefined {
  return seats.find((seat) =>
    log[seat]
      ?.get(turn)
      ?.actions.some(
        (logged) =>
          typeOf(logged) === 'accept_treaty' &&
          resultOf(logged).ok &&
          logged.outcome !== 'cancelled' &&
          seats.includes(Number(Object(logged.action).seat)),
      ),
  );
}

export function treatyRows(play: Play): RowOf<'treaties'>[] {
  const { match, records, firstTurn } = play;
  const events = records
    .slice(firstTurn)
    .flatMap((record) => record.events.filter((event) => event.kind === 'relation'));
  return events.map(({ turn, seats, from, to, how, by }) => {
    const actor = by ?? (how === 'agreed' ? accepter(play, turn, seats) : undefined);
    const actor_played_by = actor === undefined ? actor : playedBy(play, turn, actor);
    return { match, turn, seat_a: seats[0], seat_b: seats[1], before: from, after: to, how, actor, actor_played_by };
  });
}
