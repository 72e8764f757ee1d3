import { JOBS } from '../../../../seat/actions.ts';
import type { Observation, OwnUnit } from '../../../../seat/observation.ts';
import { Activity } from '../../../freeciv/constants.ts';
import { whyNoCityAt } from '../../../freeciv/rules/cities.ts';
import { openJobs } from '../../../freeciv/rules/jobs.ts';
import { hostileZones, whyNotStep } from '../../../freeciv/rules/movement.ts';
import { successorOf, upgradePrice } from '../../../freeciv/rules/production.ts';
import { byId, type FullUnit, type World } from '../../../freeciv/world.ts';
import { attacksOf } from '../orders/attack.ts';
import { UNIT_ORDERS, type UnitOrderType } from '../orders/index.ts';
import { whyUpgradeTooDear } from '../orders/settling.ts';
import { specialsOf } from '../orders/special.ts';
import { isBusy } from '../orders/unit-order.ts';

const ACTIVITY_NAMES = new Map<number, string>([
  ...Object.entries(Activity).map(([name, id]): [number, string] => [id, name]),
  [Activity.pollution, 'clean'],
  [Activity.fallout, 'clean'],
]);

function activityOf(world: World, unit: FullUnit): string {
  if (unit.activity === Activity.explore) return 'auto_explore';
  if (unit.automated) return 'auto_worker';
  if (unit.hasOrders) return 'goto';
  const building =
    unit.activity === Activity.pillage || unit.activityTarget < 0
      ? undefined
      : world.rules.extras[unit.activityTarget]?.name.toLowerCase();
  return (building && JOBS.find((job) => job === building)) || (ACTIVITY_NAMES.get(unit.activity) ?? 'idle');
}

const ORDER_TYPES = Object.keys(UNIT_ORDERS) as UnitOrderType[];

type Offers = Pick<OwnUnit, 'can' | 'jobs' | 'attacks' | 'unitActions'>;

/** What the units of one seat have around them. */
interface Surroundings {
  zones: ReadonlySet<number>;
  /** The tiles beside anything foreign. */
  front: ReadonlySet<number>;
}

function offersTo(world: World, unit: FullUnit, activity: string, { zones, front }: Surroundings): Offers {
  const { tiles } = world;
  const jobs = openJobs(world, unit);
  const attacks = front.has(unit.tile) ? attacksOf(world, unit) : [];
  const unitActions = specialsOf(world, unit);
  const canStep = tiles.neighbours(unit.tile).some((tile) => !whyNotStep(world, unit, tile, zones));
  // Beyond an order's own test: it has some target, and it would change something.
  const useful: Partial<Record<UnitOrderType, boolean>> = {
    move: canStep,
    goto: canStep,
    work: jobs.length > 0,
    attack: attacks.length > 0,
    unit_action: unitActions.length > 0,
    wake: isBusy(unit),
    upgrade: !whyUpgradeTooDear(world, unit),
    fortify: !activity.startsWith('fortif'),
  };
  return {
    can: ORDER_TYPES.filter(
      (order) => order !== activity && useful[order] !== false && !UNIT_ORDERS[order].why(world, unit),
    ),
    jobs: jobs.length > 0 ? jobs : undefined,
    attacks: attacks.length > 0 ? attacks : undefined,
    unitActions: unitActions.length > 0 ? unitActions : undefined,
  };
}

function describeUnit(world: World, unit: FullUnit, around: Surroundings): OwnUnit {
  const { rules, tiles } = world;
  const type = rules.typeOf(unit);
  const { x, y } = tiles.point(unit.tile);
  const activity = activityOf(world, unit);
  const { can, jobs, attacks, unitActions } = offersTo(world, unit, activity, around);
  const successor = can.includes('upgrade') ? successorOf(world, type) : undefined;
  return {
    id: unit.id,
    type: type.name,
    x,
    y,
    moves: Math.round((100 * unit.movesLeft) / rules.movement.fragments) / 100,
    hp: unit.hp,
    maxHp: type.hp,
    veteran: unit.veteran,
    activity,
    home: unit.home || undefined,
    aboard: unit.transported ? unit.transportedBy : undefined,
    goal: unit.hasOrders && unit.goal >= 0 ? tiles.point(unit.goal) : undefined,
    can,
    cannotFound: rules.has(type, 'Cities') && !world.cityAt(unit.tile) ? whyNoCityAt(world, unit.tile) : undefined,
    jobs,
    upgrade: successor && { to: successor.name, gold: upgradePrice(world, unit, successor) },
    attacks,
    unitActions,
  };
}

export function ownUnits(world: World): OwnUnit[] {
  const foreign = [...world.units.values(), ...world.cities.values()].filter(({ owner }) => owner !== world.me);
  const around = {
    zones: hostileZones(world),
    front: new Set(foreign.flatMap(({ tile }) => world.tiles.neighbours(tile))),
  };
  return world.unitsOf().map((unit) => describeUnit(world, unit, around));
}

export function foreignUnits(world: World): Observation['foreignUnits'] {
  const foreign = [...world.units.values()].filter(({ owner }) => owner !== world.me).sort(byId);
  return foreign.map((unit) => ({
    id: unit.id,
    seat: unit.owner,
    type: world.rules.typeOf(unit).name,
    ...world.tiles.point(unit.tile),
    hp: unit.hp,
    maxHp: world.rules.typeOf(unit).hp,
    veteran: unit.veteran,
    fortified: unit.activity === Activity.fortified,
  }));
}
