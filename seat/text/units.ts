import type { Point } from '../directions.ts';
import type { Observation, OwnUnit } from '../observation.ts';
import type { Style } from './style.ts';
import { listed, relocate, section, words } from './words.ts';

/** Actions that nearly every unit can nearly always take, so the brief form does not list them. */
const ROUTINE = new Set([
  'move',
  'goto',
  'fortify',
  'sentry',
  'wake',
  'disband',
  'pillage',
  'set_home',
  'auto_worker',
  'auto_explore',
]);
const SPELLED_OUT = new Set(['upgrade', 'work', 'attack', 'unit_action']);
/** Actions that are possible every turn and have many targets, so the brief form lists no targets. */
const FAR_REACHING = new Set(['airlift', 'paradrop']);
const RESTING = new Set(['fortified', 'fortifying', 'sentry']);

export const awaitsOrders = (unit: OwnUnit): boolean => unit.activity === 'idle' && unit.moves > 0;

export const hasGoodAttack = ({ attacks = [] }: OwnUnit): boolean =>
  attacks.some(({ winPct }) => (winPct ?? 100) >= 40);

/** A unit with a decision to make gets a line of its own. */
const standsOut = (unit: OwnUnit): boolean =>
  awaitsOrders(unit) ||
  hasGoodAttack(unit) ||
  Boolean(unit.unitActions?.some(({ action }) => !FAR_REACHING.has(action)));

const samePlace = (a: Point, b: Point): boolean => a.x === b.x && a.y === b.y;

/** The units that the brief form lists with their city. */
export const restingIn = (city: Point, units: OwnUnit[]): OwnUnit[] =>
  units.filter((unit) => samePlace(unit, city) && RESTING.has(unit.activity) && !standsOut(unit));

export const wounds = ({ hp, maxHp = hp }: { hp: number; maxHp?: number | undefined }): string | false =>
  hp < maxHp && `hp${hp}/${maxHp}`;

function options(unit: OwnUnit, { full, locate }: Style): string[] {
  return [
    ...unit.can.filter((type) => !SPELLED_OUT.has(type) && (full || !ROUTINE.has(type))),
    ...(unit.upgrade ? [`upgrade (${unit.upgrade.to}, ${unit.upgrade.gold} gold)`] : []),
    ...(unit.jobs?.length ? [`work ${unit.jobs.join('/')}`] : []),
    ...(unit.attacks ?? []).map((attack) =>
      words(`attack ${locate(attack)} ${attack.target}`, attack.winPct !== null && `(win ${attack.winPct}%)`),
    ),
    ...new Set(
      (unit.unitActions ?? []).map(({ action, x, y }) =>
        words(
          'unit_action',
          action,
          (full || !FAR_REACHING.has(action)) && x !== undefined && y !== undefined && locate({ x, y }),
        ),
      ),
    ),
  ];
}

/** All but the id, so that like units on one tile share a line. */
function description(unit: OwnUnit, style: Style): string {
  const can = options(unit, style);
  return words(
    `${unit.type}@${style.locate(unit)}`,
    `moves${Number(unit.moves.toFixed(2))}`,
    wounds(unit),
    unit.veteran > 0 && `veteran${unit.veteran}`,
    unit.activity !== 'idle' && unit.activity,
    unit.goal && `to ${style.locate(unit.goal)}`,
    unit.aboard !== undefined && `aboard ${unit.aboard}`,
    style.full && unit.home !== undefined && `home ${unit.home}`,
    can.length > 0 && `can ${can.join(', ')}`,
    unit.cannotFound && `(no found_city: ${relocate(unit.cannotFound, style.locate)})`,
  );
}

function ownLines(units: OwnUnit[], style: Style): string[] {
  return [...Map.groupBy(units, (unit) => description(unit, style))].map(
    ([text, alike]) => `${alike.map((unit) => unit.id).join(' ')} ${text}`,
  );
}

function sharedLines(units: OwnUnit[], { locate }: Style): string[] {
  const label = (unit: OwnUnit): string => `${unit.type} ${unit.activity === 'idle' ? 'out of moves' : unit.activity}`;
  const entry = (unit: OwnUnit): string =>
    words(
      `${unit.id}@${locate(unit)}${unit.goal ? `>${locate(unit.goal)}` : ''}`,
      wounds(unit),
      unit.aboard !== undefined && `(aboard ${unit.aboard})`,
    );
  return [...Map.groupBy(units, label)].map(([text, alike]) => listed(text, alike.map(entry), ' '));
}

export function unitSections(observation: Observation, style: Style): string[] {
  if (style.full) return [section('Units', ownLines(observation.units, style))];
  const { cities, orders = [] } = observation;
  const orderedIds = new Set(orders.map(({ action }) => action.unit));
  const { ordered = [], units = [] } = Object.groupBy(observation.units, ({ id }) =>
    orderedIds.has(id) ? 'ordered' : 'units',
  );
  const withTheirCity = new Set(cities.flatMap((city) => restingIn(city, units)));
  const others = units.filter((unit) => !standsOut(unit) && !withTheirCity.has(unit));
  return [
    section(
      'Units to order (id first; besides move, goto, fortify and the like)',
      ownLines(units.filter(standsOut), style),
    ),
    section('Other units (id@place)', [
      listed(
        'With stored orders',
        ordered.map((unit) => `${unit.type} ${unit.id}@${style.locate(unit)}`),
      ),
      ...sharedLines(others, style),
    ]),
  ];
}
