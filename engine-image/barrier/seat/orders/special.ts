import { type ActionOf, UNIT_ACTIONS, type UnitActionName } from '../../../../seat/actions.ts';
import type { OwnUnit } from '../../../../seat/observation.ts';
import { Act } from '../../../freeciv/constants.ts';
import { buildingsIn } from '../../../freeciv/rules/cities.ts';
import { allTechs } from '../../../freeciv/rules/empire.ts';
import { blockerAt } from '../../../freeciv/rules/movement.ts';
import { currentItem } from '../../../freeciv/rules/production.ts';
import type { Why } from '../../../freeciv/rules/requirements.ts';
import type { UnitType } from '../../../freeciv/ruleset.ts';
import { bodiesOf, type Incoming } from '../../../freeciv/wire/incoming.ts';
import type { FullUnit, World } from '../../../freeciv/world.ts';
import { type ActionContext, Illegal, named, orNone, outcomeOf, refuseIf, tileAt } from '../action-context.ts';
import { engineWords, expectEffect, hasComplaint } from '../messages.ts';
import { SPECIALS, type Special } from './special-rules.ts';
import { codeFor, sendAct, type UnitOrder } from './unit-order.ts';

function whyNotActor(world: World, unit: FullUnit, name: UnitActionName): Why {
  const { by, whyNotActor } = SPECIALS[name];
  const type = world.rules.typeOf(unit);
  if (by && !world.rules.has(type, by)) {
    const able = world.rules.units.filter((other) => world.rules.has(other, by)).map((other) => other.name);
    return `${type.name} cannot ${name}; ${able.join(' and ')} can`;
  }
  return whyNotActor?.(world, unit);
}

/** The id that the engine takes as the target on a tile, or the reason that there is none. */
function targetOn(world: World, unit: FullUnit, special: Special, tile: number): number | string {
  const where = world.tiles.label(tile);
  if (!special.far && world.tiles.distance(unit.tile, tile) > 1)
    return `${where} is not beside the unit; goto it first`;
  if (special.on === 'tile') return special.why(world, unit, tile) ?? tile;
  if (special.on === 'city') {
    const city = world.cityAt(tile);
    return city ? (special.why(world, unit, city) ?? city.id) : `you know of no city at ${where}`;
  }
  const [target] = world.unitsAt(tile);
  return target ? (special.why(world, unit, target) ?? target.id) : `you see no unit at ${where}`;
}

const skills = new WeakMap<UnitType, UnitActionName[]>();

/** The actions that some state of a unit of this type could allow. */
function skillsOf({ rules }: World, type: UnitType): UnitActionName[] {
  const isAble = ({ by }: Special): boolean => !by || rules.has(type, by);
  return skills.getOrInsertComputed(type, () => UNIT_ACTIONS.filter((action) => isAble(SPECIALS[action])));
}

export function specialsOf(world: World, unit: FullUnit): NonNullable<OwnUnit['unitActions']> {
  return skillsOf(world, world.rules.typeOf(unit)).flatMap((action) => {
    const special = SPECIALS[action];
    if (special.whyNotActor?.(world, unit)) return [];
    if (special.far && special.on === 'tile') return [{ action }];
    const candidates = special.far ? world.citiesOf().map(({ tile }) => tile) : world.tiles.within(unit.tile, 2);
    const worthwhile = special.on === 'tile' ? candidates.filter((tile) => blockerAt(world, tile)) : candidates;
    return worthwhile
      .filter((tile) => typeof targetOn(world, unit, special, tile) === 'number')
      .map((tile) => ({ action, ...world.tiles.point(tile) }));
  });
}

function aimedTile(world: World, { x, y, city, target }: ActionOf<'unit_action'>): number {
  if (x !== undefined && y !== undefined) return tileAt(world, { x, y });
  if (city === undefined && target === undefined)
    throw new Illegal('aim it with x and y, a city id, or a unit id as target', 'malformed');
  const aimed = city === undefined ? world.units.get(target ?? -1) : world.cities.get(city);
  if (!aimed) throw new Illegal(`you know of no ${city === undefined ? 'unit' : 'city'} with that id`, 'unknown_id');
  return aimed.tile;
}

/** The engine's action, which differs for a Spy, and again where it picks what to steal or wreck. */
function chosenAct(
  { rules }: World,
  unit: FullUnit,
  { action, tech, building }: ActionOf<'unit_action'>,
): { act: number; subTarget?: number } {
  const { act, spyAct = act } = SPECIALS[action];
  const isSpy = rules.has(rules.typeOf(unit), 'Spy');
  if (tech === undefined && building === undefined) return { act: isSpy ? spyAct : act };
  if (isSpy && action === 'steal_tech' && tech)
    return { act: Act.stealChosen, subTarget: named(allTechs(rules), tech, 'technology').id };
  if (isSpy && action === 'sabotage_city' && building)
    return { act: Act.sabotageChosen, subTarget: named(rules.buildings, building, 'building').id + 1 };
  throw new Illegal('only a Spy picks a tech for steal_tech or a building for sabotage_city; leave it out');
}

async function checkPrice(
  context: ActionContext,
  unit: FullUnit,
  action: number,
  target: number,
  maxGold = Number.POSITIVE_INFINITY,
): Promise<number> {
  const answer = await context.send('UNIT_ACTION_QUERY', { unit: unit.id, target, action, disturb: true });
  const [price] = bodiesOf(answer, 'UNIT_ACTION_ANSWER');
  expectEffect(context, answer, price?.action === action);
  const { gold } = context.world.player();
  const cost = price?.cost ?? 0;
  refuseIf(cost > gold && `it costs ${cost} gold, and you have ${gold}`, 'no_gold');
  refuseIf(cost > maxGold && `it costs ${cost} gold, which is over your maxGold`, 'no_gold');
  return cost;
}

function investigation({ world }: ActionContext, answer: Incoming[]): string | undefined {
  const city = bodiesOf(answer, 'CITY_INFO').find(({ owner }) => owner !== world.me);
  if (!city) return undefined;
  const inside = bodiesOf(answer, 'UNIT_SHORT_INFO').filter(
    ({ tile, owner }) => tile === city.tile && owner !== world.me,
  );
  const garrison = [
    ...new Map(inside.map((unit) => [unit.id, `${world.rules.typeOf(unit).name} (${unit.hp} hp)`])).values(),
  ];
  const buildings = buildingsIn(world, city);
  const item = currentItem(world, city);
  return `Size ${city.size}, building ${item.name} (${city.shields}/${item.cost}). Buildings: ${buildings.join(', ') || 'none'}. Garrison: ${garrison.join(', ') || 'none'}.`;
}

export const SPECIAL_ORDER: UnitOrder<'unit_action'> = {
  why: () => undefined,
  async carryOut(context, unit, action) {
    const { world } = context;
    const special = SPECIALS[action.action];
    const target = whyNotActor(world, unit, action.action) ?? targetOn(world, unit, special, aimedTile(world, action));
    if (typeof target === 'string') {
      const open = new Set(specialsOf(world, unit).map((offer) => offer.action));
      throw new Illegal(`${target}; open to this unit now: ${orNone([...open])}`, codeFor(target));
    }
    const { act, subTarget = 0 } = chosenAct(world, unit, action);
    const price = special.priced && (await checkPrice(context, unit, act, target, action.maxGold));
    const answer = await sendAct(context, unit, act, target, { subTarget });
    const after = world.ownUnit(unit.id);
    const report = action.action === 'investigate' ? investigation(context, answer) : undefined;
    // An illegal attempt also costs moves, so lost moves alone prove nothing.
    const acted = after?.tile !== unit.tile || (after.movesLeft !== unit.movesLeft && !hasComplaint(answer));
    expectEffect(context, answer, acted || report !== undefined);
    return outcomeOf(
      report ?? engineWords(context, answer),
      Boolean(price) && `The price was ${price} gold.`,
      !after && `${world.rules.typeOf(unit).name} ${unit.id} is used up.`,
    );
  },
};
