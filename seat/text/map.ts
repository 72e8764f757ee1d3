import { type Point, stepsBetween, wrapX } from '../directions.ts';
import type { Observation } from '../observation.ts';
import { type Cell, gridKey, gridRows, terrainWord } from './grid.ts';
import { isLarge, type Style } from './style.ts';
import { awaitsOrders, hasGoodAttack } from './units.ts';
import { absolute, section } from './words.ts';

const TILES_SHOWN = 130;
/** A large empire's lists need the room. */
const TILES_SHOWN_OF_LARGE = 64;

const FRONT_STEPS = 3;
const CIVILIANS = new Set(['Settlers', 'Workers', 'Engineers', 'Explorer', 'Caravan', 'Freight']);

const MARKS: Record<string, string> = {
  River: '~',
  Road: '=',
  Railroad: '=',
  Irrigation: '+',
  Farmland: '+',
  Mine: '+',
  'Oil Well': '+',
  Pollution: '!',
  Fallout: '!',
  Fortress: '^',
  Airbase: '^',
  Buoy: '^',
  Ruins: '',
};
const RESOURCE = '*';
const MARK_NAMES: Record<string, string> = {
  [RESOURCE]: 'resource',
  '~': 'river',
  '=': 'road',
  '+': 'irrigated or mined',
  '!': 'polluted',
  '^': 'base',
};

function square({ x, y }: Point, radius: number, { width, height }: Observation['map']): number[] {
  const indices: number[] = [];
  for (let row = Math.max(0, y - radius); row <= Math.min(height - 1, y + radius); row++) {
    for (let column = x - radius; column <= x + radius; column++) indices.push(row * width + wrapX(column, width));
  }
  return indices;
}

/** A known tile, or an unknown one beside it, which shows where exploring can go on. */
function isWorthShowing(index: number, map: Observation['map'], terrain: string): boolean {
  const isKnown = (tile: number): boolean => terrain[tile] !== '?';
  return isKnown(index) || square({ x: index % map.width, y: Math.floor(index / map.width) }, 1, map).some(isKnown);
}

/** Enemy soldiers near the seat's cities, then the seat's waiting soldiers near enemies. The nearest come first. */
function frontOf({ map, units, cities, foreignUnits, foreignCities, rivals }: Observation): Point[] {
  const isEnemy = ({ seat }: { seat: number }): boolean =>
    rivals.some((rival) => rival.seat === seat && rival.relation === 'war');
  const isSoldier = ({ type }: { type: string }): boolean => !CIVILIANS.has(type);
  const near = (things: Point[], others: Point[]): Point[] =>
    things
      .map((thing) => ({ thing, steps: Math.min(...others.map((other) => stepsBetween(thing, other, map.width))) }))
      .filter(({ steps }) => steps <= FRONT_STEPS)
      .sort((a, b) => a.steps - b.steps)
      .map(({ thing }) => thing);
  const enemies = foreignUnits.filter(isEnemy);
  return [
    ...near(enemies.filter(isSoldier), cities),
    ...near(units.filter(awaitsOrders).filter(isSoldier), [...enemies, ...foreignCities.filter(isEnemy)]),
  ];
}

/** Whole squares around the places where a decision is due, the most pressing first, while they fit. */
function tilesThatMatter(observation: Observation, budget: number): Set<number> {
  const { map, units, cities, sites } = observation;
  const front = frontOf(observation);
  const waiting = units.filter(awaitsOrders);
  const settlers = waiting.filter((unit) => unit.type === 'Settlers');
  const fighting = units.filter(hasGoodAttack);
  const wishes: [Point[], number][] = [
    [fighting, 1],
    [front, 1],
    [settlers, 2],
    [front, 2],
    [waiting, 1],
    [waiting, 2],
    [settlers.length > 0 ? sites.slice(0, 2) : [], 1],
    [cities, 2],
    [waiting, 3],
    [cities, 3],
    [[...waiting, ...cities], 5],
  ];
  const terrain = map.terrain.join('');
  const chosen = new Set<number>();
  const isWanted = (index: number): boolean => !chosen.has(index) && isWorthShowing(index, map, terrain);
  for (const [centres, radius] of wishes) {
    for (const centre of centres) {
      const room = budget - chosen.size;
      if (room === 0) return chosen;
      // Most squares do not fit, and one tile too many shows it.
      const added = square(centre, radius, map)
        .values()
        .filter(isWanted)
        .take(room + 1)
        .toArray();
      if (added.length <= room) for (const index of added) chosen.add(index);
    }
  }
  return chosen;
}

function cellsAt(indices: Iterable<number>, map: Observation['map'], unmarkedOwner: string): Cell[] {
  const marksAt = new Map<number, string>();
  for (const [extra, places] of Object.entries(map.extras)) {
    const mark = MARKS[extra] ?? RESOURCE;
    for (const [x, y] of places) {
      const marks = marksAt.get(y * map.width + x) ?? '';
      if (!marks.includes(mark)) marksAt.set(y * map.width + x, [...marks, mark].sort().join(''));
    }
  }
  return Array.from(indices, (index) => {
    const [x, y] = [index % map.width, Math.floor(index / map.width)];
    const letter = map.terrain[y]?.[x] ?? '?';
    const owner = map.owner[y]?.[x] ?? '.';
    return {
      x,
      y,
      terrain: letter === '?' ? 'unknown' : terrainWord(map.legend[letter] ?? letter),
      marks: (marksAt.get(index) ?? '') + (owner !== unmarkedOwner && /\d/.test(owner) ? `#${owner}` : ''),
    };
  });
}

export function mapSection(observation: Observation, { full, locate }: Style): string {
  const { map } = observation;
  const budget = isLarge(observation) ? TILES_SHOWN_OF_LARGE : TILES_SHOWN;
  const indices = full
    ? [...map.terrain.join('')].flatMap((letter, index) => (letter === '?' ? [] : [index]))
    : tilesThatMatter(observation, locate === absolute ? budget : budget / 2);
  const cells = cellsAt(indices, map, full ? '' : String(observation.seat));
  const key = Object.entries(MARK_NAMES)
    .filter(([mark]) => cells.some((cell) => cell.marks.includes(mark)))
    .map(([mark, name]) => `, ${mark} ${name}`);
  const borders = cells.some(({ marks }) => marks.includes('#')) ? ", #2 seat2's land" : '';
  const extent = full ? 'all known tiles' : 'nearby part';
  return section(
    `Map ${map.width}x${map.height}, ${extent} (${gridKey(locate)}${key.join('')}${borders})`,
    gridRows(cells, locate),
  );
}
