import type { UnitActionName } from '../../../../seat/actions.ts';
import { playerName } from '../../../../seat/seats.ts';
import { Act, Effect, Genus, OCEAN } from '../../../freeciv/constants.ts';
import { whyNotAtWar, whyUnreachable } from '../../../freeciv/rules/combat.ts';
import { blockerAt, canStand, hasAirbase } from '../../../freeciv/rules/movement.ts';
import { currentItem, isUnit, whyStuck } from '../../../freeciv/rules/production.ts';
import { effectTotal, type Why } from '../../../freeciv/rules/requirements.ts';
import type { UnitFlag } from '../../../freeciv/ruleset.ts';
import { hasBit } from '../../../freeciv/wire/fields.ts';
import type { City, FullUnit, Unit, World } from '../../../freeciv/world.ts';
import { whyNoMoves } from './unit-order.ts';

/** When a diplomat, spy, caravan, paratrooper, airlift or nuke may act. */
export type Special = {
  /** Units with this flag can do it; without one, any land unit. */
  by?: UnitFlag;
  act: number;
  /** A Spy has its own version of some, and may survive them. */
  spyAct?: number;
  /** The engine names a price, which is paid in gold. */
  priced?: boolean;
  /** Its target may be any distance away. */
  far?: boolean;
  whyNotActor?(world: World, unit: FullUnit): Why;
} & (
  | { on: 'city'; why(world: World, unit: FullUnit, city: City): Why }
  | { on: 'unit'; why(world: World, unit: FullUnit, target: Unit): Why }
  | { on: 'tile'; why(world: World, unit: FullUnit, tile: number): Why }
);

function whyNotAgent(world: World, unit: FullUnit): Why {
  return (
    whyNoMoves(world, unit) ??
    (canStand(world, world.rules.typeOf(unit), unit.tile) ? undefined : 'it cannot act from a ship; land first')
  );
}

const agent = { by: 'Diplomat', whyNotActor: whyNotAgent } as const;
const spy = { ...agent, by: 'Spy' } as const;

const whyNotForeign = (world: World, { owner }: City | Unit): Why =>
  owner === world.me ? 'the target is your own' : undefined;
const whyNotEnemy = (world: World, target: City | Unit): Why =>
  whyNotForeign(world, target) ?? whyNotAtWar(world, target.owner);

function whyNotForSale(world: World, { owner }: City | Unit): Why {
  if (world.isFriend(owner)) return 'the target is your own or an ally';
  return world.rules.governments[world.player(owner).government]?.name === 'Democracy'
    ? `${playerName(owner)}'s Democracy cannot be bought`
    : undefined;
}

function whyNotAlone(world: World, { tile }: Unit): Why {
  return world.cityAt(tile) || world.unitsAt(tile).length > 1
    ? 'the target must be alone on its tile, outside a city'
    : undefined;
}

function whyNoTrade(world: World, unit: FullUnit, city: City): Why {
  const home = world.ownCity(unit.home);
  if (!home) return 'the unit needs a home city';
  const { x, y } = world.tiles.offset(home.tile, city.tile);
  const tooNear = city.owner === world.me && Math.abs(x) + Math.abs(y) < world.game.tradeDistance;
  return tooNear
    ? `your own cities trade only when ${world.game.tradeDistance} or more tiles apart, counting x plus y`
    : undefined;
}

function hasRoute(world: World, unit: FullUnit, city: City): boolean {
  return (world.tradePartners.get(unit.home) ?? []).slice(0, world.ownCity(unit.home)?.tradeRoutes).includes(city.id);
}

function hasAllRoutes(world: World, unit: FullUnit): boolean {
  const city = world.ownCity(unit.home);
  return city !== undefined && city.tradeRoutes >= effectTotal(world, Effect.maxTradeRoutes, { city });
}

const hasPalace = (world: World, city: City): boolean =>
  world.rules.buildings.some(({ id, genus }) => genus === Genus.smallWonder && hasBit(city.buildings, id));

export const SPECIALS: Record<UnitActionName, Special> = {
  embassy: {
    ...agent,
    on: 'city',
    act: Act.embassyStay,
    spyAct: Act.embassy,
    why: (world, _unit, city) =>
      whyNotForeign(world, city) ??
      (world.player().embassies[city.owner] ? 'you have an embassy there already' : undefined),
  },
  investigate: {
    ...agent,
    on: 'city',
    act: Act.investigateStay,
    spyAct: Act.investigate,
    why: (world, _unit, city) => whyNotForeign(world, city),
  },
  steal_tech: {
    ...agent,
    on: 'city',
    act: Act.stealStay,
    spyAct: Act.steal,
    why: (world, _unit, city) => whyNotForeign(world, city),
  },
  sabotage_city: {
    ...agent,
    on: 'city',
    act: Act.sabotageStay,
    spyAct: Act.sabotage,
    why: (world, _unit, city) => whyNotEnemy(world, city),
  },
  poison: {
    ...spy,
    on: 'city',
    act: Act.poison,
    why: (world, _unit, city) =>
      whyNotEnemy(world, city) ?? (city.size < 2 ? 'a city of size 1 cannot be poisoned' : undefined),
  },
  incite: {
    ...agent,
    on: 'city',
    act: Act.inciteStay,
    spyAct: Act.incite,
    priced: true,
    why: (world, _unit, city) =>
      whyNotForSale(world, city) ?? (hasPalace(world, city) ? 'a capital cannot be incited' : undefined),
  },
  bribe: {
    ...agent,
    on: 'unit',
    act: Act.bribe,
    priced: true,
    why: (world, _unit, target) => whyNotForSale(world, target) ?? whyNotAlone(world, target),
  },
  sabotage_unit: {
    ...spy,
    on: 'unit',
    act: Act.sabotageUnit,
    why: (world, _unit, target) =>
      whyNotEnemy(world, target) ??
      whyNotAlone(world, target) ??
      (target.hp < 2 ? 'the target has only 1 hp' : undefined),
  },
  trade_route: {
    by: 'TradeRoute',
    on: 'city',
    act: Act.tradeRoute,
    why: (world, unit, city) =>
      whyNoTrade(world, unit, city) ??
      (hasRoute(world, unit, city) ? 'the two cities have a route already; use marketplace' : undefined),
  },
  marketplace: {
    by: 'TradeRoute',
    on: 'city',
    act: Act.marketplace,
    why: (world, unit, city) =>
      whyNoTrade(world, unit, city) ??
      (hasRoute(world, unit, city) || hasAllRoutes(world, unit)
        ? undefined
        : 'a trade_route is possible here, and pays more'),
  },
  help_wonder: {
    by: 'HelpWonder',
    on: 'city',
    act: Act.helpWonder,
    why(world, _unit, { id }) {
      const city = world.ownCity(id);
      const item = city && currentItem(world, city);
      if (!item || isUnit(item) || item.genus !== Genus.greatWonder)
        return 'the target must be a city of yours that is building a wonder';
      return whyStuck(world, city) ?? (city.shields >= item.cost ? `${item.name} needs no more shields` : undefined);
    },
  },
  paradrop: {
    by: 'Paratroopers',
    on: 'tile',
    act: Act.paradrop,
    far: true,
    whyNotActor(world, unit) {
      if (unit.paradropped || unit.movesLeft < world.rules.typeOf(unit).dropMoves)
        return 'it needs a full move, and can drop once a turn';
      return hasAirbase(world, unit.tile) || world.cityAt(unit.tile)
        ? undefined
        : 'a paradrop starts from a city or an Airbase';
    },
    why(world, unit, tile) {
      const { dropRange } = world.rules.typeOf(unit);
      const distance = world.tiles.distance(unit.tile, tile);
      if (distance === 0 || distance > dropRange) return `the target must be 1 to ${dropRange} tiles away`;
      return (world.terrainAt(tile)?.terrainClass ?? OCEAN) === OCEAN ? 'the target must be explored land' : undefined;
    },
  },
  airlift: {
    on: 'city',
    act: Act.airlift,
    far: true,
    whyNotActor(world, unit) {
      if (world.rules.unitClasses[world.rules.typeOf(unit).unitClass]?.name !== 'Land')
        return 'only land units are airlifted';
      return world.ownCityAt(unit.tile)?.airlift
        ? whyNoMoves(world, unit)
        : 'it must stand in a city of yours whose Airport is unused this turn';
    },
    why: (world, unit, city) =>
      city.tile !== unit.tile && world.ownCity(city.id)?.airlift
        ? undefined
        : 'the target must be another city of yours whose Airport is unused this turn',
  },
  nuke: {
    by: 'Nuclear',
    on: 'tile',
    act: Act.nuke,
    why(world, unit, tile) {
      if (tile === unit.tile) return undefined;
      const target = blockerAt(world, tile);
      if (!target) return 'aim it at an enemy, or at its own tile';
      return (
        whyNoMoves(world, unit) ??
        whyNotAtWar(world, target.owner) ??
        whyUnreachable(world, world.rules.typeOf(unit), tile)
      );
    },
  },
};
