import { SPECIALISTS } from '../../../../seat/actions.ts';
import { signed } from '../../../../seat/text/words.ts';
import { Genus } from '../../../freeciv/constants.ts';
import {
  buildingsIn,
  inDisorder,
  whyNotBuy,
  whyNotWorkTile,
  workedTiles,
  worstTilesFirst,
} from '../../../freeciv/rules/cities.ts';
import {
  allItems,
  currentItem,
  isUnit,
  productionOf,
  whyNotBuild,
  whyStuck,
} from '../../../freeciv/rules/production.ts';
import { hasBit } from '../../../freeciv/wire/fields.ts';
import type { FullCity } from '../../../freeciv/world.ts';
import {
  type ActionContext,
  type ActionOutcome,
  Illegal,
  myCity,
  named,
  type Orders,
  orNone,
  outcomeOf,
  refuseIf,
  tileAt,
} from '../action-context.ts';
import { expectEffect } from '../messages.ts';

/** Takes a citizen off a tile, which makes it an entertainer. */
async function release(context: ActionContext, city: FullCity, tile: number | undefined): Promise<void> {
  if (tile === undefined) throw new Illegal('the city has no citizen to spare');
  const answer = await context.send('CITY_MAKE_SPECIALIST', { city: city.id, tile });
  expectEffect(context, answer, context.world.tiles.workedBy[tile] !== city.id);
}

/** What moving citizens came to, since the engine takes such an order whether or not it helps. */
function stateOf(city: FullCity): ActionOutcome {
  const [food = 0, shields = 0, trade = 0] = city.surplus;
  return {
    detail: `It now has food${signed(food)} shields${signed(shields)} trade${trade}${inDisorder(city) ? ', and is in disorder' : ''}.`,
  };
}

export const CITY_ORDERS: Orders<'set_production' | 'buy' | 'sell' | 'work_tile' | 'set_specialist'> = {
  async set_production(context, action) {
    const { world } = context;
    const city = myCity(world, action.city);
    const find = (name: string) => named(allItems(world.rules), name, 'unit or building');
    const item = find(action.item);
    const queue = action.queue?.map(find);
    refuseIf(item === currentItem(world, city) ? whyStuck(world, city) : whyNotBuild(world, city, item));
    if (item !== currentItem(world, city)) {
      refuseIf(city.didBuy && 'the city has bought its item this turn, and cannot change it until the next');
      const answer = await context.send('CITY_CHANGE', { city: city.id, ...productionOf(item) });
      expectEffect(context, answer, currentItem(world, myCity(world, city.id)) === item);
    }
    if (queue) await context.send('CITY_WORKLIST', { city: city.id, worklist: queue.map(productionOf) });
    const lost = city.shields - myCity(world, city.id).shields;
    const tooSmall =
      isUnit(item) && item.population >= city.size && `It cannot be finished below size ${item.population + 1}.`;
    const barred = queue?.map((next) => whyNotBuild(world, city, next)).find(Boolean);
    return outcomeOf(
      lost > 0 && `The change lost ${lost} shields.`,
      tooSmall,
      barred && `The queue skips what cannot be built by then: ${barred}.`,
    );
  },

  async buy(context, action) {
    const { world } = context;
    const city = myCity(world, action.city);
    const { gold } = world.player();
    refuseIf(whyNotBuy(world, city));
    refuseIf(
      city.buyCost > gold && `${currentItem(world, city).name} costs ${city.buyCost} gold, and you have ${gold}`,
      'no_gold',
    );
    const answer = await context.send('CITY_BUY', { city: city.id });
    expectEffect(context, answer, world.player().gold < gold);
    return { detail: `Paid ${gold - world.player().gold} gold.` };
  },

  async sell(context, action) {
    const { world } = context;
    const city = myCity(world, action.city);
    const { id, name, genus } = named(world.rules.buildings, action.building, 'building');
    const { gold } = world.player();
    refuseIf(
      !hasBit(city.buildings, id) && `the city has no ${name}; its buildings are: ${orNone(buildingsIn(world, city))}`,
    );
    refuseIf(genus !== Genus.improvement && 'wonders and the Palace cannot be sold');
    refuseIf(city.didSell && 'the city has already sold a building this turn');
    const answer = await context.send('CITY_SELL', { city: city.id, building: id });
    expectEffect(context, answer, !hasBit(myCity(world, city.id).buildings, id));
    return { detail: `Got ${world.player().gold - gold} gold.` };
  },

  async work_tile(context, action) {
    const { world } = context;
    const city = myCity(world, action.city);
    const tile = tileAt(world, action);
    if (tile !== city.tile) {
      if (world.tiles.workedBy[tile] === city.id) return {};
      refuseIf(whyNotWorkTile(world, city, tile));
      if (!city.specialists.some(Boolean)) await release(context, city, worstTilesFirst(world, city)[0]);
    }
    // On the centre, this request makes the engine place every citizen anew.
    const answer = await context.send('CITY_MAKE_WORKER', { city: city.id, tile });
    expectEffect(context, answer, world.tiles.workedBy[tile] === city.id);
    return stateOf(myCity(world, city.id));
  },

  async set_specialist(context, { city: id, specialist, x, y }) {
    const { world } = context;
    const city = myCity(world, id);
    const to = SPECIALISTS.indexOf(specialist);
    refuseIf((x === undefined) !== (y === undefined) && 'give both x and y, or neither', 'malformed');
    const tile = x === undefined || y === undefined ? undefined : tileAt(world, { x, y });
    refuseIf(
      tile !== undefined && !workedTiles(world, city).includes(tile) && 'no citizen of this city works that tile',
    );
    const retrained = tile === undefined ? city.specialists.findIndex((count, kind) => count > 0 && kind !== to) : -1;
    if (retrained < 0) await release(context, city, tile ?? worstTilesFirst(world, city)[0]);
    const from = Math.max(0, retrained);
    const answer = from === to ? [] : await context.send('CITY_CHANGE_SPECIALIST', { city: id, from, to });
    expectEffect(context, answer, (myCity(world, id).specialists[to] ?? 0) > (city.specialists[to] ?? 0));
    return stateOf(myCity(world, id));
  },
};
