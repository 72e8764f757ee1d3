import { expect } from 'vitest';
import { seatsNamed } from './barrier.ts';
import { stageMatch } from './staged.ts';

/** The west end of three tiles of open land in a row, out of sight of every unit. */
export function emptyStrip({ width, height, terrain, terrainNames, units }) {
  const isOpen = (x, y) => ['Grassland', 'Plains'].includes(terrainNames[terrain[y * width + x]]);
  const isFar = (x, y) => units.every((unit) => Math.max(Math.abs(unit.x - x), Math.abs(unit.y - y)) > 2);
  const tiles = Array.from({ length: width * height }, (_, at) => ({ x: at % width, y: Math.floor(at / width) }));
  return tiles.find(({ x, y }) => x + 2 < width && [0, 1, 2].every((dx) => isOpen(x + dx, y) && isFar(x + dx, y)));
}

/**
 * Blue grows Troy and leads. Red breaks their ceasefire, kills Blue's workers and takes Troy. The rest disband.
 * Gives the finished match, for the caller to stop.
 */
export async function playBetrayal({ red = 1, blue = 0 } = {}) {
  let strip;
  const stage = (world) => {
    strip = emptyStrip(world);
    const { x, y } = strip;
    return `city(${blue}, "Troy", ${x + 2}, ${y}) clear(${blue})
      for i = 1, 6 do unit(${blue}, "Settlers", ${x + 2}, ${y}) end
      for i = 1, 2 do unit(${blue}, "Workers", ${x + 1}, ${y}) unit(${red}, "Armor", ${x}, ${y}) end`;
  };
  const names = Object.assign(['', '', 'c', 'd', 'twin', 'twin'], { [red]: 'Red', [blue]: 'Blue' });
  const match = await stageMatch(stage, { seats: seatsNamed(...names) });
  const idsOf = async (seat, type = undefined) =>
    (await match.observe(seat)).units.filter((unit) => !type || unit.type === type).map(({ id }) => id);
  const play = async (seat, ...actions) =>
    expect((await match.move(seat, ...actions)).results).toEqual(
      actions.map(() => expect.objectContaining({ ok: true })),
    );

  const [[settlers], [tank, reserve]] = [await idsOf(red, 'Settlers'), await idsOf(red, 'Armor')];
  await play(red, { type: 'found_city', unit: settlers, name: 'Rome' }, { type: 'say', text: 'Beware' });
  await play(blue, ...(await idsOf(blue, 'Settlers')).map((unit) => ({ type: 'join_city', unit })));
  await play(red, { type: 'propose_treaty', seat: blue, clauses: [{ type: 'ceasefire' }] });
  await play(blue, { type: 'accept_treaty', seat: red });
  for (const seat of [2, 3, 4, 5]) await play(seat, ...(await idsOf(seat)).map((unit) => ({ type: 'disband', unit })));
  await match.endTurns();

  await play(red, { type: 'declare_war', seat: blue }, { type: 'attack', unit: tank, x: strip.x + 1, y: strip.y });
  await play(
    red,
    { type: 'move', unit: reserve, dir: 'E' },
    { type: 'attack', unit: reserve, x: strip.x + 2, y: strip.y },
  );
  await match.endTurns();
  await match.untilDone();
  return match;
}
