import { readFile } from 'node:fs/promises';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { frameName } from '../../match/recap/media.ts';
import { Sight } from '../../match/views.ts';
import { paintPng } from '../../render/picture.ts';
import { plainMap } from '../../render/plain-map.ts';
import { SeatScene } from '../../render/seat-scene.ts';
import { text } from '../../render/sprites.ts';
import { observationFrame, tileCentre } from '../../seat/picture-frame.ts';
import { startMatch } from '../support/barrier.ts';
import { meerkat } from '../support/server.ts';
import { colourAt, decodePng } from './support.ts';

const NIGHT = [0x0b, 0x10, 0x18];
const TURNS = 3;

let quiet, busy, far, observation, picture;

/** Two matches of one world. Seat 0 explores alike in both; in `busy`, the seat furthest from it also builds. */
beforeAll(async () => {
  [quiet, busy] = await Promise.all([startMatch({ turns: TURNS }), startMatch({ turns: TURNS })]);
  const { starts } = await busy.directory.record(1);
  far = starts.toSorted((a, b) => Math.abs(b.y - starts[0].y) - Math.abs(a.y - starts[0].y))[0].seat;
  const settlers = (await busy.observe(far)).units.find(({ can }) => can.includes('found_city'));
  await busy.move(far, { type: 'found_city', unit: settlers.id }, { type: 'say', text: 'Nothing to see' });

  for (const match of [quiet, busy]) {
    const explorer = (await match.observe(0)).units.find(({ type }) => type === 'Explorer');
    await match.move(0, { type: 'auto_explore', unit: explorer.id });
    await match.endTurns(TURNS - 1);
    observation = await match.observe(0);
    picture = await decodePng(await match.observe(0, '?format=png&width=800&height=600'));
    await match.endTurns();
  }
});

afterAll(() => Promise.all([quiet?.stop(), busy?.stop()]));

test("a seat's frames differ in no pixel when the world changes out of its sight, to the last frame", async () => {
  const renders = await Promise.all([quiet, busy].map(({ directory }) => meerkat(['render', directory.root])));
  expect(renders.map(({ code }) => code)).toEqual([0, 0]);
  const isSame = async (...path) =>
    (await readFile(quiet.directory.path(...path))).equals(await readFile(busy.directory.path(...path)));

  expect(await isSame('saves', frameName(far, TURNS + 1))).toBe(false);
  for (let turn = 1; turn <= TURNS + 1; turn++) expect(await isSame('saves', frameName(0, turn))).toBe(true);
  expect(await isSame('media', 'seat-P000.mp4')).toBe(true);
});

test('in the png observation, unknown tiles are dark and known ones are where the frame says', () => {
  const frame = observationFrame(observation.map, picture);
  const ages = new Set();
  for (const [y, row] of observation.map.age.entries()) {
    for (const [x, age] of [...row].entries()) {
      const centre = tileCentre(frame, { x, y });
      const isClear = observation.units.every((unit) => Math.abs(unit.x - x) > 1 || Math.abs(unit.y - y) > 1);
      if (!centre) expect(age).toBe('?');
      else if (isClear) expect(String(colourAt(picture, centre)) === String(NIGHT), `(${x},${y})`).toBe(age === '?');
      ages.add(age);
    }
  }
  expect([...ages]).toEqual(expect.arrayContaining(['?', '0', '1']));
});

test('a remembered tile is dimmer than the same tile in sight', async () => {
  const { world } = await quiet.directory.views(1);
  const brightness = async (sight) => {
    const view = { ...world, units: [], sight: world.sight.map(() => sight) };
    const { data } = await decodePng(await paintPng(view, { seat: 0, turn: 1, year: 1, width: 400, height: 300 }));
    return data.reduce((sum, value, at) => sum + (at % 4 === 1 ? value : 0), 0);
  };
  expect((await brightness(Sight.remembered)) / (await brightness(Sight.visible))).toBeLessThan(0.75);
});

test('a stored frame is dark exactly where its seat knows nothing', async () => {
  const [view] = (await quiet.directory.views(TURNS)).seats;
  const frame = await decodePng(await plainMap({ ...view, units: [] }).png());
  const centre = (at) => ({ x: (at % view.width) * 6 + 3, y: Math.floor(at / view.width) * 6 + 3 });
  const dark = Array.from(view.sight, (_, at) => String(colourAt(frame, centre(at))) === String(NIGHT));
  expect(dark).toEqual(Array.from(view.sight, (sight) => sight === Sight.unknown));
  expect(dark).toContain(false);
});

test('repainting only what changed gives the pixels of painting afresh', async () => {
  await using match = await startMatch({ seats: [], turns: 20 });
  await match.untilDone();
  const turns = await Promise.all((await match.directory.recordedTurns()).map((turn) => match.directory.views(turn)));
  for (const viewOf of [({ world }) => world, ({ seats }) => seats[0]]) {
    const painted = (views) => {
      const scene = new SeatScene(0, turns[0].world);
      for (const turn of views) scene.paint(viewOf(turn), 'a', 'b');
      return scene.raster.bytes;
    };
    expect(painted(turns).equals(painted(turns.slice(-1)))).toBe(true);
    expect(painted(turns.slice(0, 1)).equals(painted(turns.slice(-1)))).toBe(false);
  }
});

test.each([
  [64, 64],
  [65, 2048],
  [2048, 97],
])('a picture can be %i by %i', async (width, height) => {
  const { world } = await busy.directory.views(2);
  expect(await decodePng(await paintPng(world, { seat: null, turn: 2, year: -3950, width, height }))).toMatchObject({
    width,
    height,
  });
});

test('letters of any script have their own shapes, and a long name is cut', () => {
  for (const [one, other] of ['ЖЩ', '東京', '서울', 'दल', 'กข', 'عب', 'אב']) {
    expect(text(one, { size: 20 }).bytes.equals(text(other, { size: 20 }).bytes), one).toBe(false);
  }
  expect(text('\0\ud800 '.padEnd(200, 'W'), { size: 20, maxWidth: 100 }).width).toBeLessThanOrEqual(100);
});
