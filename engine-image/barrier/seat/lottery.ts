import { createHash } from 'node:crypto';
import { DIRECTIONS } from '../../../seat/directions.ts';
import type { OwnUnit } from '../../../seat/observation.ts';
import { whyNotStep } from '../../freeciv/rules/movement.ts';
import type { World } from '../../freeciv/world.ts';
import { Illegal, myUnit, type SeatWorld } from './action-context.ts';
import { observeWorld } from './observe/index.ts';
import type { Order } from './orders/index.ts';

/** Orders that need nothing but a unit. Disbanding and delegation are left out of the draw. */
const PLAIN_ORDERS = [
  'found_city',
  'join_city',
  'fortify',
  'sentry',
  'wake',
  'upgrade',
  'set_home',
  'board',
  'unload',
  'pillage',
] as const;

function unitOrders(world: World, { id: unit, can, jobs = [], attacks = [] }: OwnUnit): Order[] {
  const known = myUnit(world, unit);
  const open = DIRECTIONS.filter((_, direction) => {
    const tile = world.tiles.step(known.tile, direction);
    return can.includes('move') && tile !== undefined && !whyNotStep(world, known, tile);
  });
  return [
    ...PLAIN_ORDERS.filter((type) => can.includes(type)).map((type) => ({ type, unit })),
    ...open.map((dir) => ({ type: 'move' as const, unit, dir })),
    ...jobs.map((job) => ({ type: 'work' as const, unit, job })),
    ...attacks.map(({ x, y }) => ({ type: 'attack' as const, unit, x, y })),
  ];
}

/** One legal order, the same for the same `seed` and state. */
export function drawOrder(seatWorld: SeatWorld, seed: string): Order {
  const { units, cities, you } = observeWorld(seatWorld);
  const orders: Order[] = [
    ...units.flatMap((unit) => unitOrders(seatWorld.world, unit)),
    ...cities.flatMap(({ id, canBuild }) =>
      canBuild.map(({ item }) => ({ type: 'set_production' as const, city: id, item })),
    ),
    ...you.research.options.map(({ tech }) => ({ type: 'research' as const, tech })),
  ];
  const order = orders[createHash('sha256').update(seed).digest().readUInt32BE() % orders.length];
  if (!order) throw new Illegal('no action is open to you');
  return order;
}
