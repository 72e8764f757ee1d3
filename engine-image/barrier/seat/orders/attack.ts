import type { OwnUnit } from '../../../../seat/observation.ts';
import { words } from '../../../../seat/text/words.ts';
import { Act } from '../../../freeciv/constants.ts';
import { bestDefender, isOpenCity, whyNotAttack } from '../../../freeciv/rules/combat.ts';
import { blockerAt } from '../../../freeciv/rules/movement.ts';
import { bodiesOf } from '../../../freeciv/wire/incoming.ts';
import type { FullUnit, World } from '../../../freeciv/world.ts';
import { type ActionContext, type ActionOutcome, refuseIf, tileAt } from '../action-context.ts';
import { engineWords, expectEffect } from '../messages.ts';
import { isBusy, sendAct, sendRoute, type UnitOrder, whyNoMoves } from './unit-order.ts';

export const CITY_IS_OPEN = 'The city is now undefended: attack it again to take it.';

export function attacksOf(world: World, unit: FullUnit): NonNullable<OwnUnit['attacks']> {
  if (unit.movesLeft === 0) return [];
  const targets = world.tiles
    .neighbours(unit.tile)
    .filter((tile) => blockerAt(world, tile) && !whyNotAttack(world, unit, tile));
  return targets.map((tile) => {
    const at = world.tiles.point(tile);
    if (isOpenCity(world, tile)) return { ...at, target: 'undefended city', winPct: 100 };
    const defender = world.cityAt(tile) ? undefined : bestDefender(world, unit, tile);
    return defender
      ? { ...at, target: world.rules.typeOf(defender.unit).name, winPct: Math.round(100 * defender.winChance) }
      : { ...at, target: 'city', winPct: null };
  });
}

async function conquer(context: ActionContext, unit: FullUnit, city: number): Promise<ActionOutcome> {
  // The engine lets only an idle unit walk in.
  if (isBusy(unit)) await sendRoute(context, unit, []);
  const answer = await sendAct(context, unit, Act.conquer, city);
  const taken = context.world.ownCity(city);
  expectEffect(context, answer, taken !== undefined || !context.world.cities.has(city));
  return { city: taken?.id, detail: engineWords(context, answer) };
}

async function fight(context: ActionContext, unit: FullUnit, tile: number): Promise<ActionOutcome> {
  const answer = await sendAct(context, unit, Act.attack, tile);
  const [battle] = bodiesOf(answer, 'UNIT_COMBAT_INFO');
  expectEffect(context, answer, battle !== undefined);
  const result = battle?.attackerHp
    ? `Won, with ${battle.attackerHp} hp left.`
    : `Lost, and the unit is dead; the defender has ${battle?.defenderHp} hp left.`;
  const opened = isOpenCity(context.world, tile) && CITY_IS_OPEN;
  return { detail: words(result, engineWords(context, answer), opened) };
}

export const ATTACK_ORDER: UnitOrder<'attack'> = {
  why: whyNoMoves,
  carryOut(context, unit, target) {
    const { world } = context;
    const tile = tileAt(world, target);
    refuseIf(whyNotAttack(world, unit, tile));
    const city = world.cityAt(tile);
    return city && isOpenCity(world, tile) ? conquer(context, unit, city.id) : fight(context, unit, tile);
  },
};
