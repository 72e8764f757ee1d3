import { SEATS } from '../../core/seats.ts';
import { Activity, NO_EXTRA } from '../freeciv/constants.ts';
import type { Step } from './entries.ts';
import type { Game } from './game.ts';
import type { Desk } from './seat/desk.ts';
import { isBusy, park, takeAllBack } from './seat/orders/unit-order.ts';
import { StepRecorder } from './steps.ts';

const ENVOYS = ['Diplomat', 'Spy', 'Caravan', 'Freight'];

async function deskOf(game: Game, recorder: StepRecorder, seat: number): Promise<Desk> {
  const view = game.view(seat);
  await view.catchUp();
  return { ...view.knowledge, send: (name, body) => recorder.send(seat, name, body), nameCity: () => {} };
}

/**
 * Gives a seat to the engine's AI. If it has had the seat before, it remembers each envoy's errand, and crashes the
 * engine on finding that the seat has since taken the destination away. It forgets the errand of a unit under orders.
 */
export async function handToAi(game: Game, recorder: StepRecorder, seat: number): Promise<void> {
  const { lent, counters } = game.book(seat);
  if (lent === 'this turn') return;
  if (counters.magic > Number(lent === 'next turn')) {
    const desk = await deskOf(game, recorder, seat);
    const { world } = desk;
    for (const unit of world.unitsOf()) if (ENVOYS.includes(world.rules.typeOf(unit).name)) await park(desk, unit);
  }
  await recorder.setAi(seat, true);
}

/** `aiAssist`: idle workers and explorers go to the engine. */
async function assist({ world, send }: Desk): Promise<void> {
  for (const unit of world.unitsOf().filter((candidate) => !isBusy(candidate) && candidate.movesLeft > 0)) {
    const type = world.rules.typeOf(unit);
    if (type.name === 'Explorer')
      await send('UNIT_CHANGE_ACTIVITY', { unit: unit.id, activity: Activity.explore, target: NO_EXTRA });
    else if (world.rules.has(type, 'Settlers') && !world.rules.has(type, 'Cities'))
      await send('UNIT_AUTOSETTLERS', { unit: unit.id });
  }
}

/** Before a turn closes, lends to the engine's AI what it is due, and takes back what it was lent. */
export async function delegateAtTurnEnd(game: Game): Promise<Step[]> {
  const recorder = new StepRecorder(game.session);
  for (const seat of SEATS) {
    const { anchor, dnf, elimTurn, lent } = game.book(seat);
    if (anchor || dnf || elimTurn !== undefined || !(lent || game.manifest.scenario.aiAssist)) continue;
    // The AI moves as a turn opens, so it holds the seat from the end of one turn to the end of the next.
    if (lent === 'next turn') await handToAi(game, recorder, seat);
    else if (lent) {
      await recorder.setAi(seat, false);
      await takeAllBack(await deskOf(game, recorder, seat));
    } else await assist(await deskOf(game, recorder, seat));
  }
  return recorder.steps;
}
