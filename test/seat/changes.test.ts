import * as fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { playWithPolicy } from '../../drivers/drive.ts';
import { SeatClient } from '../../seat/client.ts';
import { aged, changesText, entriesOf, NEVER_GONE, partsOf, tilesAfter } from '../../seat/text/changes.ts';
import { observationText } from '../../seat/text/index.ts';
import { END_TURN, seatsNamed, startMatch } from '../support/barrier.ts';
import { clientOf } from '../support/policies.ts';

/** By seat, each observation of a crowded game with wars in it. */
const games = [[], [], []];

beforeAll(async () => {
  const policies = ['scripted', 'planner', 'scripted'];
  await using match = await startMatch({ seats: seatsNamed(...policies), turns: 60, turnMode: 'sealed' });
  class Recorded extends SeatClient {
    override async observe(query) {
      const seen = await super.observe(query);
      games[seen.seat].push(seen);
      return seen;
    }
  }
  await Promise.all(
    policies.map((policy, seat) => playWithPolicy(new Recorded({ url: match.url, token: match.tokens[seat] }), policy)),
  );
});

/** What a reader knows once it has read a text, by the manual's rules: for each part that stands, its entries. */
function read(text, known = new Map()) {
  const passing = [];
  for (const part of partsOf(text)) {
    const { name, heading = '', rows } = part;
    const gone = rows.find((row) => row.startsWith('No longer here: '));
    const isChanges = heading.includes(', changes');
    const entries = isChanges ? known.get(name) : new Map();
    for (const key of gone?.slice('No longer here: '.length).match(/(?:"(?:[^"\\]|\\.)*"|[^;"])+/g) ?? [])
      expect(entries.delete(key.trim()), key).toBe(true);
    for (const { key, label, text } of entriesOf({ rows: rows.filter((row) => row !== gone) }))
      entries.set(key, label + text);
    if (name) known.set(name, entries);
    else if (rows[0].startsWith('Now empty: ')) for (const each of rows[0].slice(11).split(', ')) known.delete(each);
    else
      passing.push(
        heading.replace(' (id first; besides move, goto, fortify and the like)', ''),
        ...rows.map((row) => row.replace(/ Changes since turn \d+\.$/, '')),
      );
  }
  return { known, passing };
}

/** The tiles of a text that a reader has wrong, or lacks. */
const tilesUnlike = (known, text) =>
  [...tilesAfter(undefined, text)].filter(([place, tile]) => known.get(place) !== tile);

const awkward = fc.string({ unit: fc.constantFrom('"', '\\', '; ', ' 12@3,4', ': ', '\n# Cities', 'a'), maxLength: 4 });

function renamed(seen, name) {
  const named = (things) => things.map((thing) => ({ ...thing, name: name + thing.id }));
  const said = [{ turn: seen.turn, from: 1, to: null, text: name }];
  return { ...seen, cities: named(seen.cities), foreignCities: named(seen.foreignCities), chat: said };
}

test('an observation and its changes say all that the later one does, and nothing that has ceased to be true', async () => {
  const detail = fc.constantFrom('brief', 'full');
  await fc.assert(
    fc.property(fc.nat(2), fc.nat(), fc.nat(8), detail, awkward, (seat, at, gap, detail, name) => {
      const game = games[seat];
      const first = at % game.length;
      const [earlier, later] = [game[first], game[first + gap] ?? game.at(-1)].map((seen) => renamed(seen, name));
      const options = { detail };
      const changes = changesText({ observation: earlier, options }, { observation: later, options });
      const told = read(changes, read(observationText(aged(earlier, later.turn - earlier.turn), options)).known);
      const whole = read(observationText(later, options));
      expect(told.passing).toEqual(whole.passing);
      const tiles = tilesAfter(tilesAfter(undefined, observationText(earlier, options)), changes);
      expect(tilesUnlike(tiles, observationText(later, options))).toEqual([]);
      for (const [part, entries] of whole.known) {
        if (part === 'Map') continue;
        if (NEVER_GONE.includes(part)) expect([...told.known.get(part)]).toEqual(expect.arrayContaining([...entries]));
        else expect(told.known.get(part), part).toEqual(entries);
      }
      const extra = [...told.known.keys()].filter((part) => !whole.known.has(part) && !NEVER_GONE.includes(part));
      expect(extra).toEqual([]);
    }),
    { seed: 15, numRuns: 300 },
  );
});

test('a run stands for each of its tiles', () => {
  expect(Object.fromEntries(tilesAfter(undefined, '# Map 8x8\ny7 hills3*= ocean4-5#2'))).toEqual({
    '3,7': 'hills*=',
    '4,7': 'ocean#2',
    '5,7': 'ocean#2',
  });
});

test('a reader of a whole game knows every tile in view, and is told of one only when it is news', () => {
  for (const game of games) {
    let earlier;
    for (const observation of game) {
      const text = changesText(earlier, { observation });
      const tiles = tilesAfter(earlier?.tiles, text);
      expect(tilesUnlike(tiles, observationText(observation))).toEqual([]);
      if (text.includes('# Map, changes')) expect(tiles).not.toEqual(earlier.tiles);
      earlier = { observation, tiles };
    }
  }
});

test('no word of a row is lost in splitting it into entries', () => {
  const wordsOf = (texts) => new Set(texts.flatMap((text) => text.split(/;? /)));
  for (const seen of games.flat()) {
    for (const part of partsOf(observationText(seen)).filter(({ name }) => name)) {
      const rows = part.rows.filter((row) => !row.startsWith('('));
      expect(wordsOf(entriesOf(part).map(({ label, text }) => label + text))).toEqual(wordsOf(rows));
    }
  }
});

test('a countdown that runs as expected is left out, and one that does not is given', () => {
  const observation = games[0].find(({ cities }) => cities[0]?.turns > 2);
  const next = { ...aged(observation, 1), turn: observation.turn + 1 };
  expect(changesText({ observation }, { observation: next })).not.toContain('# Cities');
  const stalled = { ...next, cities: observation.cities };
  expect(changesText({ observation }, { observation: stalled })).toContain(` in${observation.cities[0].turns}`);
});

test('over HTTP, since gives the changes to the last text of that turn, or all where there was none', async () => {
  await using match = await startMatch({ seats: seatsNamed('a') });
  const client = clientOf(match, 0);
  await client.text('observe');
  await client.move({ actions: [END_TURN] });
  const changes = await client.text('observe', { since: 1, wait: 30 });
  expect(changes).toMatch(/^Turn 2 of .* Changes since turn 1\.\n/);
  expect(changes).not.toContain('# Map');
  expect(await client.text('observe', { since: 1 })).toBe(changes);
  const whole = await client.text('observe');
  for (const since of [0, 2]) expect(await client.text('observe', { since })).toBe(whole);
});
