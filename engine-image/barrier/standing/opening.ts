import type { Step } from '../../../seat/actions.ts';
import { quote } from '../../../seat/text/words.ts';
import { seatOrderOn } from '../../../seat/turn-mode.ts';
import { allTechs } from '../../freeciv/rules/empire.ts';
import type { FullUnit, World } from '../../freeciv/world.ts';
import { attempt, guardAgainstCrashes } from '../attempt.ts';
import type { Game } from '../game.ts';
import type { Opening, SeatOpening } from '../journal-entries.ts';
import { type ActionContext, named } from '../seat/action-context.ts';
import { carryOut } from '../seat/orders/index.ts';
import { StepRecorder } from '../steps.ts';
import { giveDefaultQueue } from './orders.ts';
import { Plans } from './plans.ts';
import { advance, isUnderWay, setbackText } from './steps.ts';
import { reasonsToWake } from './wake.ts';

type Report = NonNullable<SeatOpening['reports']>[number];

/** The steps of the narrowest rule that covers a new unit. One for its type comes before one for its city. */
function stepsForNew(world: World, { orders }: Plans, unit: FullUnit): Step[] {
  const type = world.rules.typeOf(unit).name;
  const builtIn = unit.home || world.cityAt(unit.tile)?.id;
  const breadth = ({ city, item }: (typeof orders.newUnits)[number]): number =>
    (item === undefined ? 2 : 0) + (city === undefined ? 1 : 0);
  const rules = orders.newUnits.filter(({ city = builtIn, item = type }) => city === builtIn && item === type);
  return rules.sort((a, b) => breadth(a) - breadth(b))[0]?.steps ?? [];
}

async function moveOn(context: ActionContext, plans: Plans, unit: FullUnit, planned: Step[]): Promise<Report[]> {
  const { world, names } = context;
  const who = `${world.rules.typeOf(unit).name} ${unit.id}`;
  const { steps, outcome, setbacks } = await advance(context, unit.id, planned);
  plans.setSteps(unit.id, steps);
  const city = world.ownCity(outcome.city ?? -1);
  const founded = city && `${who} founded city ${city.id} ${quote(names.spell(city.name))}.`;
  const place = world.tiles.point((city ?? world.ownUnit(unit.id) ?? unit).tile);
  const texts = [...setbacks.map((setback) => `${who} ${setbackText(setback)}.`), ...(founded ? [founded] : [])];
  return texts.map((text) => ({ turn: world.turn, text, ...place }));
}

/** Once the chosen technology is known, goes on to the first in the queue that is not. */
async function researchNext(context: ActionContext, plans: Plans): Promise<void> {
  const { world } = context;
  const { research } = plans.orders;
  const left = research.filter((name) => !world.knows(named(allTechs(world.rules), name, 'technology').id));
  const [tech] = left;
  if (tech && tech !== research[0]) await carryOut(context, { type: 'research', tech });
  plans.set('research', left.length > 1 ? left : []);
}

/** Carries out one seat's standing orders. Gives the cities that are left with nothing queued. */
async function followPlans(game: Game, recorder: StepRecorder, opening: SeatOpening): Promise<number[]> {
  const { seat } = opening;
  const { seatWorld, lookout } = game.view(seat);
  const { world } = seatWorld;
  const plans = new Plans(game.account(seat).standingOrders, opening);
  const context = recorder.contextFor(seatWorld);
  const guarded = (subject: object, work: () => Promise<void>) =>
    attempt(game, seat, () => guardAgainstCrashes(game, seat, subject, () => work().then(() => ({}))));

  for (const id of lookout.built) {
    const unit = world.ownUnit(id);
    if (unit) plans.setSteps(id, stepsForNew(world, plans, unit));
  }
  for (const { unit: id, steps } of plans.orders.units) {
    const unit = world.ownUnit(id);
    if (unit && !unit.automated && isUnderWay(unit)) continue;
    plans.setSteps(id, []);
    if (!unit || unit.automated) continue;
    await guarded({ id, steps }, async () => {
      const reports = await moveOn(context, plans, unit, steps);
      if (reports.length > 0) opening.reports = [...(opening.reports ?? []), ...reports];
    });
  }
  const unqueued = new Set(lookout.unqueued);
  for (const city of unqueued) {
    await guarded({ city }, async () => {
      if (await giveDefaultQueue(context, plans, city)) unqueued.delete(city);
    });
  }
  await guarded(plans.orders.research, () => researchNext(context, plans));
  plans.set(
    'newUnits',
    plans.orders.newUnits.filter(({ city }) => city === undefined || world.ownCity(city)),
  );
  return [...unqueued];
}

/**
 * Before anyone sees a new turn: carries out each seat's standing orders, in the turn's order of seats, and then
 * decides who wakes. It is part of the turn's journal entry, so the turn's record and save show its effects.
 */
export async function openTurnToSeats(game: Game): Promise<Opening | undefined> {
  const { turn, over } = game.session.observer.world;
  const planners = seatOrderOn(turn).filter((seat) => game.account(seat).pending && game.account(seat).hasPlans);
  if (over || planners.length === 0) return undefined;
  const recorder = new StepRecorder(game.session);
  const openings = new Map<SeatOpening, number[]>();
  for (const seat of planners) {
    const opening: SeatOpening = { seat };
    await game.view(seat).catchUp();
    openings.set(opening, await followPlans(game, recorder, opening));
  }
  for (const [opening, unqueued] of openings) {
    const { sleep, team } = game.account(opening.seat);
    if (!sleep) continue;
    const view = game.view(opening.seat);
    await view.catchUp();
    const { seatWorld, lookout } = view;
    const reasons = reasonsToWake(
      { seatWorld, seen: { ...view.observation(0), turn }, lookout, unqueued, team },
      sleep,
    );
    if (reasons.length > 0) opening.woke = reasons;
  }
  const seats = [...openings.keys()].filter(({ plans, reports, woke }) => plans ?? reports ?? woke);
  return { steps: recorder.steps, seats };
}
