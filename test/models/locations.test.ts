import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { locationCodecFor, markOf } from '../../drivers/model/locations.ts';
import { Memory } from '../../drivers/model/memory.ts';
import { Turn } from '../../drivers/model/turn.ts';
import { readJson } from '../../lib/files.ts';
import { observationFrame, tileCentre } from '../../seat/picture-frame.ts';
import { moveAnswerText } from '../../seat/text/index.ts';

const STORED_OBSERVATION = 'test/stored/format-1/final/seat-0.json';
const [width, height] = [80, 50];
const tile = fc.record({ x: fc.nat(width - 1), y: fc.nat(height - 1) });

function mapKnowing(known) {
  const letter = (x, y) => (known.some((each) => each.x === x && each.y === y) ? 'g' : '?');
  const terrain = Array.from({ length: height }, (_, y) =>
    Array.from({ length: width }, (_, x) => letter(x, y)).join(''),
  );
  return { width, height, terrain };
}

test('a normalised point leads back to its tile, in the picture or beyond it, and lies on the tile as painted', async () => {
  const imageSize = fc.record({
    width: fc.integer({ min: 64, max: 2048 }),
    height: fc.integer({ min: 64, max: 2048 }),
  });
  const scale = fc.constantFrom(1, 10, 100, 999, 1000);
  await fc.assert(
    fc.property(
      fc.array(tile, { minLength: 1, maxLength: 3 }),
      tile,
      imageSize,
      scale,
      (known, other, imageSize, coordinateScale) => {
        const map = mapKnowing(known);
        const places = locationCodecFor({ locations: 'normalised', imageSize, coordinateScale }, map);
        const pointOf = (place) => places.locate(place).split(',').map(Number);
        for (const place of [...known, other]) {
          const [x, y] = pointOf(place);
          expect(places.toTile({ x, y })).toEqual(place);
        }
        const frame = observationFrame(map, imageSize);
        const pixel = (pointOf(known[0])[0] / coordinateScale) * imageSize.width;
        expect(Math.abs(pixel - tileCentre(frame, known[0]).x)).toBeLessThan(frame.tile / 2);
      },
    ),
    { seed: 1, numRuns: 100 },
  );
});

const marks = locationCodecFor({ locations: 'set-of-marks' }, undefined);

test('a mark leads back to its tile, in any letter case', async () => {
  expect([markOf({ x: 10, y: 7 }), markOf({ x: 26, y: 0 })]).toEqual(['K7', 'AA0']);
  await fc.assert(
    fc.property(tile, (place) => {
      expect(marks.toTile({ unit: 1, mark: markOf(place).toLowerCase() })).toEqual({ unit: 1, ...place });
    }),
    { seed: 1 },
  );
});

test("places in a move's results are rewritten, and those in quoted words are not", () => {
  const results = [
    { ok: false, error: '"Fort (1,1)" at (10,7) is empty' },
    { ok: true, detail: 'Arrived at (10,8).' },
  ];
  const text = moveAnswerText({ turn: 1, turnOpen: true, done: false, alive: true, results }, marks);
  expect(text).toContain('1. refused: "Fort (1,1)" at (K7) is empty\n2. ok "Arrived at (K8)."');
});

test('a place in a warning or an event is rewritten once', async () => {
  const stored = await readJson(STORED_OBSERVATION);
  const observation = {
    ...stored,
    attention: [{ kind: 'undefended', text: 'an enemy is at (10,7)' }],
    events: [{ turn: 1, text: 'Pollution at (10,7).' }],
  };
  const memory = new Memory({ observationRetention: 1 });
  const turn = new Turn({}, observation, undefined, memory);
  const imageSize = { width: 768, height: 576 };
  turn.places = locationCodecFor({ locations: 'normalised', imageSize, coordinateScale: 1000 }, observation.map);
  const place = turn.places.locate({ x: 10, y: 7 });
  memory.add(turn.past(), { messages: [] });
  expect(memory.recall().text).toContain(`an enemy is at (${place})`);
  expect(memory.recall().text).toContain(`"Pollution at (${place})."`);
});
