import { counted } from '../../lib/counted.ts';
import type { CityDetail, MapWindow, Path, Rule, Rules, TileDetail } from '../lookups.ts';
import { BLOCKED, moodOf } from './cities.ts';
import { type Cell, gridKey, gridRows, terrainWord } from './grid.ts';
import { styleOf, type TextOptions } from './style.ts';
import { inTurns, lines, listed, quote, section, sentences, signed, words } from './words.ts';

const yieldsOf = ({ food, shields, trade }: TileDetail): string => `${food}/${shields}/${trade}`;

export function mapWindowText(window: MapWindow, options: TextOptions = {}): string {
  const { locate } = styleOf(options);
  const around = `within ${window.radius} of ${locate(window)}`;
  if (window.tiles.length === 0) return `You know no tile ${around}.`;
  const bare = window.tiles.filter((tile) => tile.extras.length === 0 && tile.workedBy === undefined);
  const usual = new Map(bare.map((tile) => [tile.terrain, yieldsOf(tile)]));
  const cell = (tile: TileDetail): Cell => {
    const facts = words(
      ...tile.extras,
      usual.get(tile.terrain) !== yieldsOf(tile) && yieldsOf(tile),
      tile.owner !== undefined && `seat${tile.owner}`,
      tile.workedBy !== undefined && 'worked',
      tile.age > 0 && `age${tile.age}`,
    );
    return { x: tile.x, y: tile.y, terrain: terrainWord(tile.terrain), marks: facts && `(${facts})` };
  };
  return section(`Known tiles ${around} (${gridKey(locate)}; age is turns since seen)`, [
    ...gridRows(window.tiles.map(cell), locate),
    listed(
      'Food/shields/trade, unless given',
      [...usual].map(([terrain, yields]) => `${terrainWord(terrain)} ${yields}`),
    ),
  ]);
}

export function cityText(city: CityDetail, options: TextOptions = {}): string {
  const { locate } = styleOf(options);
  const { growth } = city;
  const counts = (citizens: Record<string, number>): string[] =>
    Object.entries(citizens).flatMap(([name, count]) => (count > 0 ? `${count} ${name}` : []));
  const sum = ([name, total]: [string, number]): string => {
    const causes = (city.causes[name] ?? []).map(({ cause, amount }) => `${cause} ${signed(amount)}`);
    return words(`${name} ${signed(total)}`, causes.length > 0 && `(${causes.join(', ')})`);
  };
  const tileText = (tile: TileDetail): string =>
    words(locate(tile), terrainWord(tile.terrain), ...tile.extras, yieldsOf(tile));
  const tilesWhere = (test: (tile: TileDetail) => boolean): string[] => city.tiles.filter(test).map(tileText);
  return lines(
    `City ${city.id} ${quote(city.name)}@${locate(city)} size${city.size} ${moodOf(city) || city.mood}`,
    listed('Citizens', counts(city.citizens)),
    listed(
      'Mood, step by step',
      city.moodCauses.map(({ cause, ...citizens }) => `after ${cause} ${counts(citizens).join(', ') || 'none work'}`),
      '; ',
    ),
    listed('Each turn', Object.entries(city.yields).map(sum), '; '),
    sentences(
      `Food stored ${growth.food}/${growth.needed}`,
      city.yields.food < 0 ? 'Starving' : `Growth ${inTurns(growth.turns)}`,
    ),
    sentences(
      `Building ${city.producing} ${city.shields}/${city.cost} ${city.blocked ? BLOCKED[city.blocked] : inTurns(city.turns)}`,
      city.buyCost !== undefined && `Buy for ${city.buyCost} gold`,
      listed('Then', city.queue),
    ),
    listed('Buildings', city.buildings),
    listed('Units here', city.garrison),
    listed('Pays upkeep of', city.supports),
    listed(
      'Worked tiles (food/shields/trade)',
      tilesWhere((tile) => tile.workedBy === city.id),
      '; ',
    ),
    listed(
      'Unworked tiles',
      tilesWhere((tile) => tile.workedBy === undefined && !tile.closed),
      '; ',
    ),
    listed(
      'Taken by another city or a rival',
      city.tiles.filter((tile) => tile.closed && tile.workedBy !== city.id).map(locate),
      '; ',
    ),
    listed(
      'Can build (shields/turns)',
      city.canBuild.map(({ item, cost, turns }) =>
        item === 'Coinage' ? item : `${item} ${cost}${turns === null ? '' : `/${turns}`}`,
      ),
    ),
  );
}

export function pathText({ unit, turns, steps }: Path, options: TextOptions = {}): string {
  if (steps.length === 0) return `Unit ${unit} is there already.`;
  const arrival = turns === 0 ? 'this turn' : inTurns(turns);
  return `Unit ${unit} arrives ${arrival}, by ${counted(steps.length, 'step')}: ${steps.map(styleOf(options).locate).join(' > ')}`;
}

function ruleText({ kind, name, facts, help }: Rule): string {
  const stated = Object.entries(facts)
    .map(([fact, value]) => [fact, Array.isArray(value) ? value.join(', ') : String(value)])
    .filter(([, value]) => value !== '');
  return lines(`${name} (${kind}): ${stated.map((fact) => fact.join(' ')).join('; ')}`, help);
}

export const rulesText = ({ rules }: Rules): string => lines(...rules.map(ruleText));
