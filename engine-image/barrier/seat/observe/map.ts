import { NONE } from '../../../../match/views.ts';
import type { Observation } from '../../../../seat/observation.ts';
import type { World } from '../../../freeciv/world.ts';

const LETTERS: Record<string, string> = {
  Inaccessible: 'x',
  Lake: 'l',
  Ocean: 'o',
  'Deep Ocean': 'O',
  Glacier: 'a',
  Desert: 'd',
  Forest: 'f',
  Grassland: 'g',
  Hills: 'h',
  Jungle: 'j',
  Mountains: 'm',
  Plains: 'p',
  Swamp: 's',
  Tundra: 't',
};

const code = (letter: string): number => letter.charCodeAt(0);
const [UNKNOWN, NOBODY, ZERO, LONG_AGO] = [code('?'), code('.'), code('0'), code('+')];

export function describeMap({ tiles, rules, turn }: World): Observation['map'] {
  const { width, height } = tiles;
  const letters = rules.terrains.map(({ name }) => LETTERS[name] ?? '?');
  const codes = letters.map(code);
  const terrain = Buffer.alloc(tiles.count, UNKNOWN);
  const owner = Buffer.alloc(tiles.count, NOBODY);
  const age = Buffer.alloc(tiles.count, UNKNOWN);
  const extras: Observation['map']['extras'] = {};
  for (let tile = 0; tile < tiles.count; tile++) {
    if (!tiles.isKnown(tile)) continue;
    terrain[tile] = codes[tiles.terrain[tile] ?? NONE] ?? UNKNOWN;
    if (tiles.owner[tile] !== NONE) owner[tile] = ZERO + (tiles.owner[tile] ?? 0);
    const turns = tiles.age(tile, turn);
    age[tile] = turns > 9 ? LONG_AGO : ZERO + turns;
    for (const id of tiles.extrasOn(tile)) {
      const name = rules.extras[id]?.name ?? '';
      extras[name] ??= [];
      extras[name].push(tiles.pair(tile));
    }
  }
  const rows = (layer: Buffer): string[] =>
    Array.from({ length: height }, (_, y) => layer.toString('latin1', y * width, (y + 1) * width));
  const legend = Object.fromEntries(rules.terrains.map(({ id, name }) => [letters[id], name]));
  return { width, height, legend, terrain: rows(terrain), owner: rows(owner), age: rows(age), extras };
}
