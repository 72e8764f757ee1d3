import { playerName } from '../../../seat/seats.ts';
import { Activity, ClassFlag, CombatBonus, Effect, ExtraFlag } from '../constants.ts';
import type { UnitType } from '../ruleset.ts';
import { hasBit } from '../wire/fields.ts';
import type { FullUnit, Unit, World } from '../world.ts';
import { blockerAt, canStand, isMilitary, isNative } from './movement.ts';
import { percent } from './percent.ts';
import { effectTotal, type Why } from './requirements.ts';

export function whyNotAtWar(world: World, seat: number): Why {
  const relation = world.relation(seat);
  return relation === 'war'
    ? undefined
    : `you are not at war with ${playerName(seat)} (${relation}); declare_war first`;
}

/** A foreign city that shows no defender. */
export function isOpenCity(world: World, tile: number): boolean {
  const city = world.cityAt(tile);
  return city !== undefined && 'occupied' in city && !city.occupied;
}

function canReach(world: World, attacker: UnitType, defender: Unit): boolean {
  const type = world.rules.typeOf(defender);
  return (
    !world.rules.classHas(type, ClassFlag.unreachable) ||
    hasBit(attacker.targets, type.unitClass) ||
    world.cityAt(defender.tile) !== undefined
  );
}

export function whyUnreachable(world: World, type: UnitType, tile: number): Why {
  const unreachable = world.unitsAt(tile).find((defender) => !defender.transported && !canReach(world, type, defender));
  return unreachable && `${type.name} cannot reach the ${world.rules.typeOf(unreachable).name} there`;
}

export function whyNotAttack(world: World, unit: FullUnit, tile: number): Why {
  const { rules, tiles } = world;
  const type = rules.typeOf(unit);
  if (!isMilitary(world, type)) return `${type.name} cannot attack`;
  if (rules.has(type, 'Nuclear')) return 'a Nuclear unit strikes with unit_action nuke';
  if (tiles.distance(unit.tile, tile) !== 1)
    return `${tiles.label(tile)} is not beside the unit, which is at ${tiles.label(unit.tile)}; goto it first`;
  const blocker = blockerAt(world, tile);
  if (!blocker) return `no enemy is at ${tiles.label(tile)}; use move to go there`;
  const defenders = world.unitsAt(tile);
  const notAtWar = [blocker, ...defenders].map(({ owner }) => whyNotAtWar(world, owner)).find(Boolean);
  if (notAtWar) return notAtWar;
  const strikesFromAnywhere =
    rules.has(type, 'Marines') || rules.classHas(type, rules.classFlags.get('AttFromNonNative') ?? -1);
  if (!strikesFromAnywhere && !isNative(world, type, unit.tile))
    return `${type.name} cannot attack from a ship; land first`;
  if (isOpenCity(world, tile)) {
    return rules.classHas(type, ClassFlag.occupiesCities)
      ? undefined
      : `the city is empty, and ${type.name} cannot take cities; use a land unit`;
  }
  if (type.attack === 0) return `${type.name} has no attack strength`;
  const crossesShore = rules.classHas(type, ClassFlag.attacksNonNative) && !rules.has(type, 'OnlyNativeAttack');
  if (!crossesShore && !isNative(world, type, tile))
    return `${type.name} cannot attack into ${world.terrainAt(tile)?.name}`;
  return whyUnreachable(world, type, tile);
}

function combatBonus(world: World, holder: UnitType, kind: number, against: UnitType): number {
  const bonuses = world.rules.combatBonuses.filter(
    ({ unit, type, flag }) => unit === holder.id && type === kind && hasBit(against.flags, flag),
  );
  return bonuses.reduce((sum, { value }) => sum + value, 0);
}

function power(world: World, unit: Unit, strength: number): number {
  return percent(10 * strength, world.rules.veteransOf(world.rules.typeOf(unit)).veteranPower[unit.veteran] ?? 100);
}

function wallsBonus(world: World, attacker: UnitType, { owner, tile }: Unit): number {
  return effectTotal(world, Effect.defendBonus, { seat: owner, tile, city: world.cityAt(tile), unitType: attacker });
}

function defensePower(world: World, attacker: UnitType, defender: Unit): number {
  const { rules, tiles } = world;
  const type = rules.typeOf(defender);
  const { tile } = defender;
  const extrasBonus = (natural: boolean): number =>
    rules.extras
      .filter(
        ({ id, nativeTo, flags }) =>
          tiles.has(tile, id) &&
          hasBit(nativeTo, type.unitClass) &&
          hasBit(flags, ExtraFlag.naturalDefense) === natural,
      )
      .reduce((sum, { defenseBonus }) => sum + defenseBonus, 0);

  let defense = power(world, defender, type.defense);
  if (rules.classHas(type, ClassFlag.terrainDefense))
    defense = percent(defense, 100 + (world.terrainAt(tile)?.defenseBonus ?? 0));
  defense *= 1 + combatBonus(world, type, CombatBonus.defenseMultiplier, attacker);
  defense = percent(defense, 100 + wallsBonus(world, attacker, defender));
  defense = Math.floor(defense / (1 + combatBonus(world, attacker, CombatBonus.defenseDivider, type)));
  defense = percent(defense, percent(100 + extrasBonus(true), 100 + extrasBonus(false)));
  const dugIn = defender.activity === Activity.fortified || world.cityAt(tile) !== undefined;
  return dugIn && rules.classHas(type, ClassFlag.fortifies) && !rules.has(type, 'CantFortify')
    ? percent(defense, 150)
    : defense;
}

/** The damage that a won round does: the attacker's, then the defender's. */
function firepowers(world: World, attacker: Unit, defender: Unit): [number, number] {
  const { rules } = world;
  const [attacking, defending] = [rules.typeOf(attacker), rules.typeOf(defender)];
  if (!isNative(world, attacking, defender.tile) && !canStand(world, defending, attacker.tile)) return [1, 1];
  const inCity = world.cityAt(defender.tile) !== undefined;
  const inPort = inCity && rules.has(defending, 'BadCityDefender');
  let attack = attacking.firepower * (inCity && rules.has(attacking, 'CityBuster') ? 2 : 1);
  if (rules.has(attacking, 'BadWallAttacker') && wallsBonus(world, attacking, defender) > 0) attack = 1;
  const weakened = inPort || combatBonus(world, attacking, CombatBonus.firepowerOne, defending) > 0;
  return [inPort ? 2 * attack : attack, weakened ? 1 : defending.firepower];
}

/** The chance of winning `wins` rounds before losing `losses`, where each is won with chance `round`. */
function duelChance(round: number, wins: number, losses: number): number {
  let term = round ** wins;
  let chance = term;
  for (let lost = 1; lost < losses; lost++) {
    term *= ((wins + lost - 1) / lost) * (1 - round);
    chance += term;
  }
  return chance;
}

function winChance(world: World, attacker: Unit, defender: Unit): number {
  const type = world.rules.typeOf(attacker);
  const attack = power(world, attacker, type.attack);
  const [dealt, taken] = firepowers(world, attacker, defender);
  return duelChance(
    attack / (attack + defensePower(world, type, defender)),
    Math.ceil(defender.hp / dealt),
    Math.ceil(attacker.hp / taken),
  );
}

/** The unit that would defend a tile, among those in sight, and the attacker's chance against it. */
export function bestDefender(
  world: World,
  attacker: Unit,
  tile: number,
): { unit: Unit; winChance: number } | undefined {
  const defenders = world.unitsAt(tile).filter((unit) => canStand(world, world.rules.typeOf(unit), tile));
  return defenders
    .map((unit) => ({ unit, winChance: winChance(world, attacker, unit) }))
    .sort((a, b) => a.winChance - b.winChance)[0];
}
