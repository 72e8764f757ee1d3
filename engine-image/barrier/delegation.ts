import { SEATS } from '../../seat/seats.ts';
import { Activity, NO_EXTRA } from '../freeciv/constants.ts';
import type { Game } from './game.ts';
import type { Step } from './journal-entries.ts';
import type { ActionContext } from './seat/action-context.ts';
import { isBusy, isParked, park, takeAllBack } from './seat/orders/unit-order.ts';
import { StepRecorder } from './steps.ts';

async function contextOf(game: Game, recorder: StepRecorder, seat: number): Promise<ActionContext> {
  const view = game.view(seat);
  await view.catchUp();
  return recorder.contextFor(view.seatWorld);
}

/** Gives a waiting order to each such unit of a seat that the AI plays, which keeps the AI away from it. */
async function parkUnitsThatCrashAi(game: Game, recorder: StepRecorder): Promise<void> {
  const { session } = game;
  await session.catchUp(session.observer);
  for (const id of game.unitsThatCrashAi) {
    const owner = session.observer.world.units.get(id)?.owner;
    if (owner === undefined || !session.isAi(owner)) continue;
    const context = await contextOf(game, recorder, owner);
    const unit = context.world.ownUnit(id);
    if (unit && !isParked(unit)) await park(context, unit);
  }
}

/** `aiAssist`: idle workers and explorers go to the engine. */
async function assist({ world, send }: ActionContext): Promise<void> {
  for (const unit of world.unitsOf().filter((candidate) => !isBusy(candidate) && candidate.movesLeft > 0)) {
    const type = world.rules.typeOf(unit);
    if (type.name === 'Explorer')
      await send('UNIT_CHANGE_ACTIVITY', { unit: unit.id, activity: Activity.explore, target: NO_EXTRA });
    else if (world.rules.has(type, 'Settlers') && !world.rules.has(type, 'Cities'))
      await send('UNIT_AUTOSETTLERS', { unit: unit.id });
  }
}

/** Before a turn closes: gives the engine's AI the seats that used `magic` and the units of `aiAssist`, and takes back the seats whose `magic` turn is over. */
export async function delegateAtTurnEnd(game: Game): Promise<Step[]> {
  const recorder = new StepRecorder(game.session);
  for (const seat of SEATS) {
    const { anchor, dnf, elimTurn, lent } = game.account(seat);
    if (anchor || dnf || elimTurn !== undefined || !(lent || game.manifest.scenario.aiAssist)) continue;
    // The AI moves as a turn opens, so it holds the seat from the end of one turn to the end of the next.
    if (lent) await recorder.setAi(seat, lent === 'next turn');
    const context = await contextOf(game, recorder, seat);
    if (!lent) await assist(context);
    if (lent === 'this turn') await takeAllBack(context);
  }
  await parkUnitsThatCrashAi(game, recorder);
  return recorder.steps;
}
