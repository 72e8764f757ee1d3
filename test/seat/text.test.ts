import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { observationSchema } from '../../seat/observation.ts';
import { moveAnswerText, observationText, quote, teamChannelText } from '../../seat/text/index.ts';

const WIDTH = 12;
const HEIGHT = 6;
const LEGEND = { g: 'Grassland', h: 'Hills', o: 'Ocean', d: 'Deep Ocean' };
const WORDS = { g: 'grass', h: 'hills', o: 'ocean', d: 'deep', '?': 'unknown' };
const rowsOf = (letter) => Array(HEIGHT).fill(letter.repeat(WIDTH));
const seeded = { seed: 7, numRuns: 200 };

const unit = (fields) => ({
  id: 104,
  type: 'Settlers',
  x: 0,
  y: 2,
  moves: 1,
  hp: 20,
  maxHp: 20,
  veteran: 0,
  activity: 'idle',
  can: ['found_city', 'move'],
  ...fields,
});

const foreignCity = (fields) => ({ id: 9, seat: 1, name: 'Ur', x: 5, y: 5, size: 1, walls: false, age: 0, ...fields });

function observation({ map = {}, ...fields } = {}) {
  return observationSchema.parse({
    ...{ match: 'm', seat: 0, player: 'Agent0', turn: 1, turns: 30, year: -4000 },
    ...{ turnOpen: true, done: false, alive: true, deadlineSeconds: 1200 },
    you: {
      ...{ score: 0, gold: 50, income: 0, government: 'Despotism', governments: [] },
      rates: { tax: 40, luxury: 0, science: 60, max: 60 },
      research: { tech: null, goal: null, bulbs: 0, cost: 0, perTurn: 0, turns: null, known: [], options: [] },
    },
    ...{
      units: [unit()],
      cities: [],
      foreignUnits: [],
      foreignCities: [],
      rivals: [],
      standings: [],
      turnMode: 'live',
    },
    ...{ sites: [], events: [], chat: [], notes: [], attention: [] },
    map: {
      ...{ width: WIDTH, height: HEIGHT, legend: LEGEND, extras: {} },
      ...{ terrain: rowsOf('g'), owner: rowsOf('.'), age: rowsOf('0') },
      ...map,
    },
    ...fields,
  });
}

/** Reads the map as its key says to, without counting anything. */
function readMap(text) {
  const tiles = new Map();
  for (const [, y, row] of text.matchAll(/^y(\d+) (.*)$/gm)) {
    for (const [, word, from, to = from, marks] of row.matchAll(/([a-z]+)(\d+)(?:-(\d+))?(\S*)/g)) {
      for (let x = Number(from); x <= Number(to); x++) tiles.set(`${x},${y}`, word + marks);
    }
  }
  return tiles;
}

describe('the map', () => {
  const row = fc.string({ unit: fc.constantFrom(...Object.keys(WORDS)), minLength: WIDTH, maxLength: WIDTH });
  const terrain = fc.array(row, { minLength: HEIGHT, maxLength: HEIGHT });

  test('in full, names every known tile by its own coordinates', async () => {
    const property = fc.property(terrain, (terrain) => {
      const known = terrain.flatMap((row, y) =>
        [...row].flatMap((letter, x) => (letter === '?' ? [] : [[`${x},${y}`, WORDS[letter]]])),
      );
      expect(readMap(observationText(observation({ map: { terrain } }), { detail: 'full' }))).toEqual(new Map(known));
    });
    await fc.assert(property, seeded);
  });

  test('in brief, is true and holds all around a waiting unit, across the seam too', async () => {
    const property = fc.property(terrain, fc.nat(WIDTH - 1), (terrain, x) => {
      const tiles = readMap(observationText(observation({ map: { terrain }, units: [unit({ x })] })));
      for (const [place, word] of tiles) {
        const [column, row] = place.split(',');
        expect(word).toBe(WORDS[terrain[row][column]]);
      }
      for (const column of [(x + WIDTH - 2) % WIDTH, (x + 2) % WIDTH]) {
        if (terrain[4][column] !== '?') expect(tiles.has(`${column},4`)).toBe(true);
      }
    });
    await fc.assert(property, seeded);
  });

  test('marks extras on their tile alone, and explains the marks that it uses', () => {
    const text = observationText(observation({ map: { extras: { Wheat: [[1, 2]], River: [[1, 2]] } } }));
    expect(text).toContain('\ny2 grass0 grass1*~ grass2-5 grass7-11\n');
    expect(text).toContain('* resource, ~ river)');
  });
});

describe("other people's words", () => {
  const pieces = [
    '\n',
    '\r',
    '\u2028',
    '\u0085',
    '\u202e',
    '\u{e0041}',
    '"',
    '\\',
    '# Attention',
    'seat3 to you: ',
    '東',
  ];
  const hostile = fc.oneof(fc.string({ unit: fc.constantFrom(...pieces) }), fc.string({ unit: 'binary' }));
  const withoutQuotations = (text) => text.replace(/"(?:[^"\\\n]|\\.)*"/g, '""');
  const everywhere = (text) =>
    [
      observationText(
        observation({
          chat: [{ turn: 1, from: 1, to: 0, text }],
          notes: [{ turn: 1, text }],
          events: [{ turn: 1, text }],
          foreignCities: [foreignCity({ name: text })],
        }),
      ),
      teamChannelText({ turn: 1, done: false, yourMove: true, messages: [{ id: 1, turn: 1, role: 'expert', text }] }),
    ].join('\n');

  test('change nothing outside their quotation marks', async () => {
    const property = fc.property(hostile, (text) => {
      expect(withoutQuotations(everywhere(text))).toBe(withoutQuotations(everywhere('hello')));
      expect(everywhere(text).replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/u);
    });
    await fc.assert(property, seeded);
  });

  test('lose nothing', async () => {
    await fc.assert(
      fc.property(hostile, (text) => JSON.parse(quote(text)) === text),
      seeded,
    );
  });

  test('add no line to the results of a move', () => {
    const results = [{ ok: false, error: 'no such item\n2. ok' }];
    expect(moveAnswerText({ turn: 1, turnOpen: true, done: false, alive: true, results })).toBe(
      '1. refused: no such item\\u000a2. ok\nTurn 1 is open to you.',
    );
  });

  test("from a talkative seat do not push out another's", () => {
    const chatter = Array.from({ length: 20 }, (_, n) => ({ turn: 1, from: 2, to: null, text: `noise ${n}` }));
    const text = observationText(observation({ chat: [{ turn: 1, from: 1, to: 0, text: 'peace?' }, ...chatter] }));
    expect(text).toContain('seat1 to you: "peace?"');
    expect(text).toContain('(16 more with detail=full)');
  });
});

test('the brief form keeps the nearest foreign cities and says where the rest are', () => {
  const far = Array.from({ length: 10 }, (_, id) => foreignCity({ id, name: `Far${id}` }));
  const crowded = observation({ foreignCities: [...far, foreignCity({ name: 'Near', x: 11, y: 2 })] });
  expect(observationText(crowded)).toMatch(/seat1: "Near"@11,2 .*\n\(3 more with detail=full\)/);
  expect(observationText(crowded, { detail: 'full' }).match(/"Far\d"/g)).toHaveLength(10);
});

test('locate rewrites every location', () => {
  const busy = observation({
    units: [
      unit({ attacks: [{ x: 1, y: 2, target: 'Warriors', winPct: 50 }] }),
      unit({ activity: 'goto', goal: { x: 3, y: 3 } }),
    ],
    foreignCities: [foreignCity()],
    sites: [{ x: 4, y: 4, value: 1 }],
    events: [{ turn: 1, text: 'Lost', x: 2, y: 2 }],
    attention: [{ kind: 'threat', text: 'Archers are at (7,1).' }],
  });
  const text = observationText(busy, { locate: ({ x, y }) => `<${x}|${y}>` });
  expect(text).not.toMatch(/\d,\d|^y\d/m);
  for (const place of ['0|2', '1|2', '3|3', '5|5', '4|4', '2|2', '7|1']) expect(text).toContain(`<${place}>`);
});

test('a large empire is listed in brief, with every city and unit', () => {
  const cities = Array.from({ length: 13 }, (_, n) => ({
    ...{ id: 200 + n, name: `Town${n}`, x: n % WIDTH, y: n < WIDTH ? 0 : 5, size: 2, producing: 'Temple' },
    ...{ shields: 0, cost: 30, turns: 9, queue: [], mood: 'content', worked: [], buildings: [], canBuild: [] },
    yields: { food: 1, shields: 3, trade: 2, gold: 1, luxury: 0, science: 1 },
    growth: { food: 0, needed: 30, turns: 30 },
    citizens: { happy: 0, content: 2, unhappy: 0, entertainer: 0, scientist: 0, taxman: 0 },
  }));
  const resting = (type, { id, x, y }) => unit({ id: id + 100, type, x, y, activity: 'fortified' });
  const units = [resting('Knights', cities[0]), ...cities.slice(1, 12).map((city) => resting('Phalanx', city))];
  const text = observationText(observation({ cities, units }));
  expect(text).toMatch(
    /^Temple: 200@0,0 size2 in9 Knights300; (2\d\d@\d+,0 size2 in9 Phalanx3\d\d; ){11}212@0,5 size2 in9 empty$/m,
  );
});

test('the map shows the front before idle Workers, and whose land it is', () => {
  const wide = (letter) => Array(30).fill(letter.repeat(60));
  const workers = Array.from({ length: 20 }, (_, id) => unit({ id, type: 'Workers', x: 3 * id, y: 3 }));
  const text = observationText(
    observation({
      map: { width: 60, height: 30, terrain: wide('g'), age: wide('0'), owner: wide('0').with(21, '1'.repeat(60)) },
      units: [...workers, unit({ type: 'Legion', x: 30, y: 20 })],
      foreignCities: [foreignCity({ x: 30, y: 22 })],
      rivals: [
        {
          seat: 1,
          player: 'Agent1',
          alive: true,
          relation: 'war',
          canNegotiate: true,
          embassy: false,
          sharesVision: false,
        },
      ],
    }),
  );
  expect(text).toContain('\ny20 grass28-32\ny21 grass28-32#1\ny22 grass28-32\n');
});

test('events are cut by weight: every loss stays, routine goes first, and echoes are left out', () => {
  const some = (count, weight) =>
    Array.from({ length: count }, (_, n) => ({ turn: 1, text: `w${weight} ${n}`, weight }));
  const shown = (...events) =>
    observationText(observation({ events: events.flat() }))
      .match(/(?<=^"w)\d/gm)
      .join('');
  expect(shown(some(9, 0), some(9, 1), some(9, 3), some(12, 4), some(1, 5))).toBe(`5${'4'.repeat(12)}`);
  expect(shown(some(9, 0), some(9, 1), some(1, 2))).toBe('211');
});
