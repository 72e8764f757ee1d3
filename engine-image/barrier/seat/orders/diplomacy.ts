import { playerName } from '../../../../seat/seats.ts';
import { words } from '../../../../seat/text/words.ts';
import { CLAUSE_TYPES } from '../../../freeciv/constants.ts';
import type { Meeting } from '../../../freeciv/meetings.ts';
import { canNegotiate } from '../../../freeciv/rules/empire.ts';
import { bodiesOf } from '../../../freeciv/wire/incoming.ts';
import type { World } from '../../../freeciv/world.ts';
import { type ActionContext, type ActionOutcome, Illegal, type Orders, refuseIf } from '../action-context.ts';
import { engineWords, expectEffect } from '../messages.ts';
import { clauseHolds, isPact, termsOf, toEngineClause, whyNotClause } from './clauses.ts';

function checkRival(world: World, seat: number): void {
  refuseIf(seat === world.me && 'that is your own seat');
  refuseIf(!world.player(seat).alive && `${playerName(seat)} has been eliminated`);
  refuseIf(
    world.relation(seat) === 'no_contact' &&
      `you have not met ${playerName(seat)}; bring a unit beside one of its units or cities`,
  );
}

function offerBetween(world: World, seat: number): Meeting {
  const meeting = world.meetings.offer(seat);
  if (!meeting)
    throw new Illegal(`no treaty with ${playerName(seat)} is on the table; make an offer with propose_treaty`);
  return meeting;
}

const waitingFor = (seat: number): ActionOutcome => ({ detail: `Waiting for ${playerName(seat)} to accept.` });

/** Signs what is on the table. The treaty takes effect once both have. */
async function sign(context: ActionContext, seat: number): Promise<ActionOutcome> {
  const { world } = context;
  const clauses = world.meetings.with(seat)?.clauses ?? [];
  const answer = await context.send('DIPLOMACY_ACCEPT_TREATY_REQ', { counterpart: seat });
  const open = world.meetings.with(seat);
  const said = engineWords(context, answer);
  if (open) {
    expectEffect(context, answer, open.weAccepted);
    if (!world.isAi(seat)) return { detail: words(waitingFor(seat).detail, said) };
    // The engine's AI weighs terms once, as they are put, so waiting would never end.
    await context.send('DIPLOMACY_CANCEL_MEETING_REQ', { counterpart: seat });
    return { detail: `${playerName(seat)} declined, so nothing was agreed.` };
  }
  const bothSigned = bodiesOf(answer, 'DIPLOMACY_ACCEPT_TREATY').some(
    ({ weAccepted, theyAccepted }) => weAccepted && theyAccepted,
  );
  expectEffect(context, answer, bothSigned && clauses.every((clause) => clauseHolds(world, seat, clause) !== false));
  return { detail: said };
}

export const DIPLOMACY_ORDERS: Orders<'propose_treaty' | 'accept_treaty' | 'reject_treaty' | 'declare_war'> = {
  async propose_treaty(context, { seat, clauses }) {
    const { world } = context;
    const counterpart = { counterpart: seat };
    checkRival(world, seat);
    refuseIf(
      !canNegotiate(world, seat) &&
        `you have lost touch with ${playerName(seat)}; meet one of its units again, or get an embassy`,
    );
    refuseIf(
      clauses.filter(({ type }) => isPact(type)).length > 1 &&
        'a treaty holds only one of ceasefire, peace and alliance',
    );
    const payers = clauses.filter(({ type }) => type === 'gold').map(({ from }) => from);
    refuseIf(new Set(payers).size < payers.length && 'a treaty holds one gold clause from each side');
    const engineClauses = clauses.map((clause) => toEngineClause(world, seat, clause));
    for (const clause of engineClauses) refuseIf(whyNotClause(world, seat, clause));

    const open = world.meetings.with(seat);
    // Replacing an offer delays its acceptance, so the same terms again only sign them.
    if (open && termsOf(open.clauses) === termsOf(engineClauses))
      return open.weAccepted ? waitingFor(seat) : sign(context, seat);
    if (open) await context.send('DIPLOMACY_CANCEL_MEETING_REQ', counterpart);
    const answer = await context.send('DIPLOMACY_INIT_MEETING_REQ', counterpart);
    expectEffect(context, answer, world.meetings.with(seat) !== undefined);
    for (const clause of engineClauses)
      await context.send('DIPLOMACY_CREATE_CLAUSE_REQ', { ...counterpart, ...clause });
    return sign(context, seat);
  },

  async accept_treaty(context, { seat }) {
    const { world } = context;
    const { weAccepted } = offerBetween(world, seat);
    // Seats move at once, so a rival could otherwise swap the terms between a seat's look and its signature.
    refuseIf(
      world.meetings.withdrawnOn.get(seat) === world.turn &&
        `${playerName(seat)} replaced its offer this turn; read it and accept it next turn, or propose the same terms yourself`,
      'overtaken',
    );
    refuseIf(weAccepted && `you have accepted already; it is up to ${playerName(seat)}`);
    return sign(context, seat);
  },

  async reject_treaty(context, { seat }) {
    offerBetween(context.world, seat);
    const answer = await context.send('DIPLOMACY_CANCEL_MEETING_REQ', { counterpart: seat });
    expectEffect(context, answer, context.world.meetings.with(seat) === undefined);
    return {};
  },

  async declare_war(context, { seat }) {
    const { world } = context;
    checkRival(world, seat);
    refuseIf(world.relation(seat) === 'war' && `you are at war with ${playerName(seat)} already`);
    // An alliance takes two steps to undo.
    for (let before = world.relation(seat); before !== 'war'; before = world.relation(seat)) {
      const answer = await context.send('DIPLOMACY_CANCEL_PACT', {
        other: seat,
        clause: CLAUSE_TYPES.indexOf('ceasefire'),
      });
      expectEffect(context, answer, world.relation(seat) !== before);
    }
    return {};
  },
};
