import type { OwnUnit } from '../../../../core/seat/observation.ts';
import { Act } from '../../../freeciv/constants.ts';
import { bestDefender, isOpenCity, whyNotAttack } from '../../../freeciv/rules/combat.ts';
import { blockerAt } from '../../../freeciv/rules/movement.ts';
import { bodiesOf } from '../../../freeciv/wire/incoming.ts';
import type { FullUnit, World } from '../../../freeciv/world.ts';
import { type Desk, type Outcome, refuseIf, tileAt } from '../desk.ts';
import { engineWords, expectEffect } from '../messages.ts';
import { isBusy, sendAct, sendRoute, type UnitOrder, whyNoMoves } from './unit-order.ts';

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

async function conquer(desk: Desk, unit: FullUnit, city: number): Promise<Outcome> {
  // The engine lets only an idle unit walk in.
  if (isBusy(unit)) await sendRoute(desk, unit, []);
  const answer = await sendAct(desk, unit, Act.conquer, city);
  const taken = desk.world.ownCity(city);
  expectEffect(desk, answer, taken !== undefined || !desk.world.cities.has(city));
  return { city: taken?.id, detail: engineWords(desk, answer) };
}

async function fight(desk: Desk, unit: FullUnit, tile: number): Promise<Outcome> {
  const answer = await sendAct(desk, unit, Act.attack, tile);
  const [battle] = bodiesOf(answer, 'UNIT_COMBAT_INFO');
  expectEffect(desk, answer, battle !== undefined);
  const result = battle?.attackerHp
    ? `Won, with ${battle.attackerHp} hp left.`
    : `Lost; the defender has ${battle?.defenderHp} hp left.`;
  const opened = isOpenCity(desk.world, tile) && 'The city is now undefended: attack it again to take it.';
  return { detail: [result, engineWords(desk, answer), opened].filter(Boolean).join(' ') };
}

export const ATTACK_ORDER: UnitOrder<'attack'> = {
  why: whyNoMoves,
  carryOut(desk, unit, target) {
    const { world } = desk;
    const tile = tileAt(world, target);
    refuseIf(whyNotAttack(world, unit, tile));
    const city = world.cityAt(tile);
    return city && isOpenCity(world, tile) ? conquer(desk, unit, city.id) : fight(desk, unit, tile);
  },
};
