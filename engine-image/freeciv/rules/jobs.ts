import { JOBS, type Job } from '../../../seat/actions.ts';
import {
  Activity,
  BRIDGE_TECH_FLAG,
  ClassFlag,
  Effect,
  ExtraFlag,
  Kind,
  NO_EXTRA,
  OCEAN,
  REMOVED_BY_PILLAGE,
  RoadFlag,
  TerrainFlag,
} from '../constants.ts';
import { type Extra, entry, type Terrain } from '../ruleset.ts';
import { hasBit } from '../wire/fields.ts';
import type { FullUnit, World } from '../world.ts';
import { effectTotal, type Why, whyUnmet } from './requirements.ts';

/** What the engine is asked to start. */
export interface Task {
  activity: number;
  target: number;
}

/** A worker and the tile on which it stands, as the checks of a job need them. */
interface Site {
  world: World;
  unit: FullUnit;
  terrain: Terrain;
}

const extraNamed = (world: World, name: string): Extra | undefined =>
  world.rules.extras.find((extra) => extra.name === name);

function allowed({ world, unit }: Site, effect: number): boolean {
  return effectTotal(world, effect, { tile: unit.tile, unitType: world.rules.typeOf(unit) }) > 0;
}

function whyNoBridge({ world, unit }: Site, extra: Extra): Why {
  const { roads, techs } = world.rules;
  const needsBridge = roads.some((road) => road.extra === extra && hasBit(road.flags, RoadFlag.needsBridge));
  const river = roads.some((road) => hasBit(road.flags, RoadFlag.river) && world.tiles.has(unit.tile, road.extra.id));
  const bridging =
    needsBridge && river ? techs.find((tech) => tech && hasBit(tech.flags, BRIDGE_TECH_FLAG)) : undefined;
  return bridging && !world.knows(bridging.id) ? `${extra.name} over a river needs ${bridging.name}` : undefined;
}

/** Builds the first of these extras that the tile takes. */
function build(site: Site, activity: number, ...names: string[]): Task | string {
  const { world, unit } = site;
  const extras = names.flatMap((name) => extraNamed(world, name) ?? []);
  const present = extras.find(({ id }) => world.tiles.has(unit.tile, id));
  if (present) return `this tile already has ${present.name}`;
  const reasons = extras.map(
    (extra) =>
      whyUnmet(world, extra, { tile: unit.tile, unitType: world.rules.typeOf(unit) }) ?? whyNoBridge(site, extra),
  );
  const extra = extras[reasons.indexOf(undefined)];
  if (!extra) return reasons[0] ?? `the rules have no ${names[0]}`;
  const opposed = world
    .unitsAt(unit.tile)
    .find(
      (other) => other.id !== unit.id && 'activityTarget' in other && hasBit(extra.conflicts, other.activityTarget),
    );
  return opposed
    ? `unit ${opposed.id} is building something here that ${extra.name} would undo; wake it first`
    : { activity, target: extra.id };
}

function convert({ world, unit, terrain }: Site, activity: number, resultId: number): Task | string {
  const result = world.rules.terrains[resultId];
  if (!result || result === terrain) return `that job does nothing on ${terrain.name}`;
  if (world.cityAt(unit.tile) && hasBit(result.flags, TerrainFlag.noCities))
    return `a city cannot stand on ${result.name}`;
  if (result.terrainClass !== terrain.terrainClass) {
    const around = world.tiles.neighbours(unit.tile);
    const alike = around.filter((tile) => world.terrainAt(tile)?.terrainClass === result.terrainClass).length;
    const needed = result.terrainClass === OCEAN ? world.rules.movement.channelPct : world.rules.movement.reclaimPct;
    if ((100 * alike) / around.length < needed)
      return `turning this into ${result.name} needs ${needed}% of the tiles around to be like it`;
  }
  return { activity, target: NO_EXTRA };
}

function water(site: Site, extra: string): Task | string {
  if (site.terrain.irrigatesTo !== site.terrain.id) return `${site.terrain.name} takes no ${extra}`;
  const task = build(site, Activity.irrigate, extra);
  if (typeof task === 'string' || allowed(site, Effect.irrigationPossible)) return task;
  return 'irrigation needs sea, a river or irrigation on this tile or directly north, south, east or west of it';
}

const onFirmGround = (site: Site, time: number, task: () => Task | string): Task | string =>
  time > 0 ? task() : `that cannot be built on ${site.terrain.name}`;

const PLANS: Record<Job, (site: Site) => Task | string> = {
  road: (site) => onFirmGround(site, site.terrain.roadTime, () => build(site, Activity.road, 'Road')),
  railroad: (site) => onFirmGround(site, site.terrain.roadTime, () => build(site, Activity.road, 'Railroad')),
  fortress: (site) => onFirmGround(site, site.terrain.baseTime, () => build(site, Activity.base, 'Fortress')),
  airbase: (site) => onFirmGround(site, site.terrain.baseTime, () => build(site, Activity.base, 'Airbase')),
  buoy: (site) => onFirmGround(site, site.terrain.baseTime, () => build(site, Activity.base, 'Buoy')),
  irrigate: (site) =>
    site.terrain.irrigatesTo === site.terrain.id
      ? water(site, 'Irrigation')
      : convert(site, Activity.irrigate, site.terrain.irrigatesTo),
  farmland: (site) => water(site, 'Farmland'),
  mine(site) {
    if (site.terrain.minesTo !== site.terrain.id) return convert(site, Activity.mine, site.terrain.minesTo);
    return allowed(site, Effect.miningPossible)
      ? build(site, Activity.mine, 'Mine', 'Oil Well')
      : 'mining Desert needs Construction, and Glacier needs Refining';
  },
  transform: (site) =>
    allowed(site, Effect.transformPossible)
      ? convert(site, Activity.transform, site.terrain.transformsTo)
      : 'only Engineers transform terrain',
  clean({ world, unit }) {
    for (const [name, activity] of [
      ['Pollution', Activity.pollution],
      ['Fallout', Activity.fallout],
    ] as const) {
      const target = extraNamed(world, name)?.id ?? NO_EXTRA;
      if (world.tiles.has(unit.tile, target)) return { activity, target };
    }
    return 'this tile has no Pollution or Fallout';
  },
};

export function whyNotWorker(world: World, unit: FullUnit): Why {
  const type = world.rules.typeOf(unit);
  return world.rules.has(type, 'Settlers')
    ? undefined
    : `${type.name} cannot improve land; Workers, Settlers and Engineers can`;
}

/** What a job means on the unit's tile, or the reason that it cannot be done. */
export function planJob(world: World, unit: FullUnit, job: Job): Task | string {
  const terrain = world.terrainAt(unit.tile);
  return whyNotWorker(world, unit) ?? (terrain ? PLANS[job]({ world, unit, terrain }) : 'its tile is unknown');
}

/** What is lost when a job is finished, if anything. */
export function whatJobUndoes(world: World, tile: number, { activity, target }: Task): string | undefined {
  const { rules, tiles } = world;
  const terrain = world.terrainAt(tile);
  if (target === NO_EXTRA && terrain) {
    const { irrigatesTo, minesTo, transformsTo } = terrain;
    const result = activity === Activity.irrigate ? irrigatesTo : activity === Activity.mine ? minesTo : transformsTo;
    return `It will turn ${terrain.name} into ${rules.terrains[result]?.name}.`;
  }
  const replaced = tiles.extrasOn(tile).find((id) => hasBit(entry(rules.extras, target).conflicts, id));
  return replaced === undefined ? undefined : `It will replace the ${rules.extras[replaced]?.name}.`;
}

export const openJobs = (world: World, unit: FullUnit): Job[] =>
  whyNotWorker(world, unit) ? [] : JOBS.filter((job) => typeof planJob(world, unit, job) !== 'string');

export function planPillage(world: World, unit: FullUnit): Task | string {
  const type = world.rules.typeOf(unit);
  if (!world.rules.classHas(type, ClassFlag.pillages)) return `${type.name} cannot pillage`;
  const present = world.tiles.extrasOn(unit.tile).map((id) => entry(world.rules.extras, id));
  const supportsAnother = ({ id }: Extra): boolean =>
    present.some(({ needs }) => needs.some(({ kind, value }) => kind === Kind.extra && value === id));
  const partOfCity = ({ flags }: Extra): boolean =>
    hasBit(flags, ExtraFlag.onCityCentre) && world.cityAt(unit.tile) !== undefined;
  const target = present.find(
    (extra) => extra.removedBy & REMOVED_BY_PILLAGE && !supportsAnother(extra) && !partOfCity(extra),
  );
  return target ? { activity: Activity.pillage, target: target.id } : 'this tile has nothing to pillage';
}
