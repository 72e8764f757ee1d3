import { foldName } from '../../../../lib/names.ts';
import { Act } from '../../../freeciv/constants.ts';
import { canGrowTo, whyNoCityAt } from '../../../freeciv/rules/cities.ts';
import { successorOf, upgradePrice } from '../../../freeciv/rules/production.ts';
import type { Why } from '../../../freeciv/rules/requirements.ts';
import { bodiesOf } from '../../../freeciv/wire/incoming.ts';
import type { FullUnit, World } from '../../../freeciv/world.ts';
import { type ActionContext, type ActionOutcome, refuseIf } from '../action-context.ts';
import { CityNames } from '../city-names.ts';
import { engineWords, expectEffect } from '../messages.ts';
import { sendAct, type UnitOrders, whyNoMoves } from './unit-order.ts';

const OUTSIDE = 'the unit must stand in one of your cities';

async function engineNameFor(context: ActionContext, unit: FullUnit, wanted: string | undefined): Promise<string> {
  const { world, names } = context;
  if (wanted === undefined) {
    const [suggestion] = bodiesOf(
      await context.send('CITY_NAME_SUGGESTION_REQ', { unit: unit.id }),
      'CITY_NAME_SUGGESTION_INFO',
    );
    return suggestion?.name ?? `City ${unit.id}`;
  }
  refuseIf(/[\p{Cc}\p{Cs}\p{Zl}\p{Zp}]|^$/u.test(wanted) && 'a city name is one line of visible text', 'malformed');
  const same = (name: string): boolean =>
    name === wanted || (foldName(name) !== '' && name.toLowerCase() === wanted.toLowerCase());
  refuseIf(
    world.citiesOf().some((city) => same(names.spell(city.name))) && 'you have a city of that name; choose another',
  );
  return CityNames.forEngine(wanted, `t${world.turn}u${unit.id}`);
}

/** For the orders that are carried out in the unit's own city. */
async function actInCity(
  context: ActionContext,
  unit: FullUnit,
  act: number,
  done: (after: FullUnit | undefined) => boolean,
): Promise<ActionOutcome> {
  const answer = await sendAct(context, unit, act, context.world.ownCityAt(unit.tile)?.id ?? 0);
  expectEffect(context, answer, done(context.world.ownUnit(unit.id)));
  return { detail: engineWords(context, answer) };
}

export function whyUpgradeTooDear(world: World, unit: FullUnit): Why {
  const successor = successorOf(world, world.rules.typeOf(unit));
  const price = successor ? upgradePrice(world, unit, successor) : 0;
  const { gold } = world.player();
  return price > gold ? `${successor?.name} costs ${price} gold, and you have ${gold}` : undefined;
}

export const SETTLING_ORDERS: UnitOrders<'found_city' | 'join_city' | 'set_home' | 'upgrade' | 'disband'> = {
  found_city: {
    why(world, unit) {
      const type = world.rules.typeOf(unit);
      if (!world.rules.has(type, 'Cities')) return `${type.name} cannot found a city; Settlers can`;
      return whyNoCityAt(world, unit.tile) ?? whyNoMoves(world, unit);
    },
    async carryOut(context, unit, action) {
      const wanted = action.name?.trim();
      const name = await engineNameFor(context, unit, wanted);
      const answer = await sendAct(context, unit, Act.foundCity, unit.tile, { name });
      const city = context.world.ownCityAt(unit.tile);
      expectEffect(context, answer, city !== undefined);
      if (wanted !== undefined && wanted !== name) context.nameCity(name, wanted);
      return { city: city?.id, detail: engineWords(context, answer) };
    },
  },

  join_city: {
    why(world, unit) {
      const type = world.rules.typeOf(unit);
      const city = world.ownCityAt(unit.tile);
      if (!world.rules.has(type, 'AddToCity')) return `${type.name} cannot join a city; Settlers can`;
      if (!city) return OUTSIDE;
      const size = city.size + type.population;
      return size > world.game.joinLimit || !canGrowTo(world, city, size)
        ? 'the city is too big to be joined'
        : whyNoMoves(world, unit);
    },
    async carryOut(context, unit) {
      const city = context.world.ownCityAt(unit.tile)?.id ?? 0;
      const outcome = await actInCity(context, unit, Act.joinCity, (after) => !after);
      // The engine leaves the newcomer an entertainer, who starves the city. Placing all anew is what growth does.
      await context.send('CITY_MAKE_WORKER', { city, tile: unit.tile });
      return outcome;
    },
  },

  set_home: {
    why(world, unit) {
      const city = world.ownCityAt(unit.tile);
      if (unit.home === 0) return 'the unit has no home city, and so costs no upkeep';
      if (!city) return OUTSIDE;
      return city.id === unit.home ? 'this is its home already' : undefined;
    },
    carryOut: (context, unit) => actInCity(context, unit, Act.setHome, (after) => after?.home !== unit.home),
  },

  upgrade: {
    why(world, unit) {
      const type = world.rules.typeOf(unit);
      if (!world.ownCityAt(unit.tile)) return OUTSIDE;
      return successorOf(world, type) ? undefined : `you can build nothing that replaces ${type.name}`;
    },
    carryOut(context, unit) {
      refuseIf(whyUpgradeTooDear(context.world, unit), 'no_gold');
      return actInCity(context, unit, Act.upgrade, (after) => after?.type !== unit.type);
    },
  },

  disband: {
    why: () => undefined,
    async carryOut(context, unit) {
      const { world } = context;
      const city = world.cityAt(unit.tile);
      // Where a unit's shields can go to a city, the engine refuses the more wasteful ways to disband it.
      const helps = world.rules.has(world.rules.typeOf(unit), 'HelpWonder');
      const ways = city ? [...(helps ? [Act.helpWonder] : []), Act.recycle].map((act) => [act, city.id]) : [];
      for (const [act = 0, target = 0] of [...ways, [Act.disband, unit.id]]) {
        const answer = await sendAct(context, unit, act, target);
        if (!world.ownUnit(unit.id)) return { detail: engineWords(context, answer) };
        if (act === Act.disband) expectEffect(context, answer, false);
      }
      return {};
    },
  },
};
