import { describe, expect, test } from 'vitest';
import { verifyMatch } from '../../engine-image/barrier/verify.ts';
import { END_TURN, rowOf, seatsNamed, startMatch } from '../support/barrier.ts';
import { city, extra, gold, seatOf, stagedTable, tech, terrain, unit } from './table.ts';

const SIX = seatsNamed('a', 'b', 'c', 'd', 'e', 'f');
const sleep = (turns) => ({ type: 'end_turn', sleep: turns });
const kinds = ({ woke }) => woke?.reasons.map(({ kind }) => kind);
const everyUnit = ({ units }) => units.map(({ id }) => id);

/** Ends turns until the seat may act, and gives what it then sees. */
async function untilAwake(table, seat) {
  for (;;) {
    await table.nextTurn();
    const seen = await seat.see();
    if (seen.turnOpen || seen.done) return seen;
  }
}

describe.each(['live', 'sealed'])('standing orders in %s turns', (turnMode) => {
  const table = stagedTable(
    [
      city(0, 'Home', 5, 10),
      unit(0, 'Settlers', 7, 10),
      unit(0, 'Workers', 4, 10),
      unit(0, 'Warriors', 12, 15),
      // Out of sight, across the straight way to 18,15.
      ...[12, 13, 14, 15, 16, 17].map((y) => terrain('Ocean', 15, y)),
      terrain('Hills', 5, 10),
      extra('Wine', 5, 10),
      extra('Road', 4, 11),
      gold(0, 500),
      tech(0, 'Pottery'),
      unit(1, 'Workers', 28, 5),
    ],
    { turnMode, turns: 24 },
  );
  const [me, rival] = table.seats;
  const ids = {};

  test('wrong plans are refused with a code, and change nothing', async () => {
    for (const type of ['Settlers', 'Workers', 'Warriors']) ids[type] = (await me.unit(type)).id;
    const plan = (unit, ...steps) => ({ type: 'plan', unit, steps });
    expect(await me.cannot(plan(ids.Workers, { x: 3 }), 'malformed')).toContain('both x and y');
    expect(await me.cannot(plan(ids.Warriors, { do: 'fortify' }, { x: 3, y: 3 }), 'malformed')).toContain('follow');
    expect(await me.cannot({ type: 'goto', unit: ids.Warriors, x: 9, y: 9, do: 'found_city' })).toContain('Settlers');
    await me.cannot({ type: 'set_default_queue', queue: ['Warriors', 'Pizza'] }, 'unknown_name');
    await me.cannot({ type: 'set_new_units', city: 9999, steps: [{ do: 'sentry' }] }, 'unknown_id');
    await me.cannot({ type: 'sentry', unit: [] }, 'malformed');
    await me.cannot({ type: 'sentry', unit: Array.from({ length: 101 }, (_, id) => id) }, 'over_limit');
    expect(await me.cannot({ type: 'wake', unit: [ids.Workers, 9999] }, 'unknown_id')).toMatch(/^unit 9999: /);
    expect((await me.see()).standingOrders).toBeUndefined();
  });

  test('they are shown', async () => {
    const home = (await me.city('Home')).id;
    await me.does(
      { type: 'goto', unit: ids.Settlers, x: 10, y: 10, do: 'Found City' },
      {
        type: 'plan',
        unit: ids.Workers,
        steps: [{ do: 'road' }, { x: 4, y: 11, do: 'road' }, { x: 5, y: 11, do: 'road' }, { do: 'sentry' }],
      },
      { type: 'goto', unit: ids.Warriors, x: 18, y: 15, do: 'fortify' },
      { type: 'set_default_queue', queue: ['Cathedral', 'warriors', 'Granary'] },
      { type: 'set_new_units', steps: [{ do: 'sentry' }] },
      { type: 'set_new_units', city: home, item: 'warriors', steps: [{ x: 6, y: 9, do: 'fortify' }] },
      { type: 'set_production', city: [home], item: 'Warriors' },
      { type: 'research', tech: 'Alphabet', queue: ['Pottery', 'Masonry', 'Writing'] },
      { type: 'set_rates', tax: 40, luxury: 0, science: 60 },
    );
    await table.nextTurn();
    expect(await me.text('observe')).toContain(
      [
        '# Standing orders',
        `${ids.Settlers} found_city@10,10`,
        `${ids.Workers} road@4,11 road@5,11 sentry`,
        `${ids.Warriors} fortify@18,15`,
        'New units: sentry',
        `New Warriors of city ${home}: fortify@6,9`,
        'Default queue: Cathedral then Warriors then Granary',
        'Research queue: Alphabet then Masonry then Writing',
      ].join('\n'),
    );
    expect((await rival.see()).standingOrders).toBeUndefined();
  });

  test('they outlast a crash, and the seat sleeps through them', async () => {
    await me.does({ type: 'buy', city: (await me.city('Home')).id }, sleep(19));
    await table.nextTurn(2);
    await table.match.kill();
    await table.match.start();
    const seen = await untilAwake(table, me);
    expect(kinds(seen)).toEqual(['sleep_over']);
    expect(seen.turn).toBe(seen.woke.since + 20);

    const told = seen.events.map(({ text }) => text).join('\n');
    expect(told).toMatch(/Settlers \d+ founded city/);
    expect(told).toMatch(/Workers \d+ skipped the step at \(4,11\)/);
    expect(seen.map.extras.Road).toEqual(
      expect.arrayContaining([
        [4, 10],
        [5, 11],
      ]),
    );
    const where = ({ type, x, y, activity }) => `${type} ${x},${y} ${activity}`;
    expect(seen.units.map(where)).toEqual(
      expect.arrayContaining([
        'Workers 5,11 sentry',
        'Warriors 18,15 fortified',
        'Warriors 6,9 fortified',
        'Warriors 10,10 sentry',
      ]),
    );
    expect(seen.cities.map(({ producing }) => producing)).toEqual(['Granary', 'Granary']);
    expect(seen.you.research).toMatchObject({ known: ['Alphabet', 'Masonry', 'Pottery'], tech: 'Writing' });
    expect(rowOf(await table.match.status(), 0).delegatedUnitTurns).toBe(0);
  });

  test('the match verifies, and a resume keeps them for the same challenger alone', async () => {
    const { match } = table;
    const last = await me.see();
    await table.nextTurn(24);
    await verifyMatch(match.directory.root);
    const resume = { match: match.id, turn: 3 };
    await using resumed = await startMatch({ resume, seats: SIX }, { dataDirectory: match.dataDirectory });
    await resumed.endTurns(last.turn - resume.turn);
    const again = await seatOf({ match: resumed }, 0).see();
    const places = ({ units }) => units.map(({ type, x, y, activity }) => [type, x, y, activity]).sort();
    expect(places(again)).toEqual(places(last));
    expect(again.standingOrders).toEqual(last.standingOrders);

    const seats = [{ challenger: 'another' }, ...SIX.slice(1)];
    await using taken = await startMatch({ resume, seats }, { dataDirectory: match.dataDirectory });
    expect((await taken.observe(0)).standingOrders).toBeUndefined();
  });
});

describe.each(['live', 'sealed'])('what wakes a seat in %s turns', (turnMode) => {
  const table = stagedTable(
    [
      city(0, 'Home', 5, 10),
      unit(0, 'Workers', 20, 10),
      unit(0, 'Workers', 7, 10),
      gold(0, 500),
      tech(1, 'Monarchy'),
      unit(1, 'Armor', 21, 10),
      unit(1, 'Horsemen', 10, 10),
      unit(1, 'Horsemen', 25, 16),
    ],
    { turnMode },
  );
  const [me, rival] = table.seats;
  const wakesFor = async (...actions) => {
    await me.does(sleep(10));
    if (actions.length > 0) await rival.does(...actions);
    await table.nextTurn();
    return kinds(await me.see());
  };

  test('an idle unit', async () => {
    expect(await wakesFor()).toContain('idle_units');
    const seen = await me.see();
    await me.does(
      { type: 'set_production', city: seen.cities[0].id, item: 'Coinage' },
      { type: 'plan', unit: everyUnit(seen), steps: [{ do: 'mine' }] },
      { type: 'research', tech: 'Monarchy' },
    );
  });

  test('not what happens out of its sight, nor words between others', async () => {
    const far = await rival.unit('Horsemen', 25, 16);
    expect(
      await wakesFor({ type: 'move', unit: far.id, dir: 'W' }, { type: 'say', to: 2, text: 'psst' }),
    ).toBeUndefined();
    expect(await me.see()).toMatchObject({ turnOpen: false, asleepUntil: 13 });
    expect((await table.match.status()).seatsPending).not.toContain('Agent0');
    await me.cannot(END_TURN, 'turn_over');
  });

  test('a message', async () => {
    await rival.does({ type: 'say', to: 0, text: 'wake up' });
    await table.nextTurn();
    expect(await me.text('observe')).toContain('# Woken from the sleep begun on turn 2\n- A message came from: seat1');
  });

  test('an offer', async () => {
    expect(await wakesFor({ type: 'propose_treaty', seat: 0, clauses: [{ type: 'ceasefire' }] })).toEqual([
      'treaty_offer',
    ]);
    await me.does({ type: 'reject_treaty', seat: 1 });
  });

  test('a government that has come within reach', async () => {
    await table.carryOut(me, {
      type: 'propose_treaty',
      seat: 1,
      clauses: [{ type: 'tech', tech: 'Monarchy', from: 'them' }],
    });
    await me.does({ type: 'research', tech: 'Writing' });
    expect(await wakesFor({ type: 'accept_treaty', seat: 0 })).toEqual(['new_government']);
  });

  test('a new threat, and not the same one again', async () => {
    const { id } = await rival.unit('Horsemen', 10, 10);
    expect(await wakesFor({ type: 'goto', unit: id, x: 8, y: 10 })).toEqual(['threat']);
    expect(await wakesFor()).toBeUndefined();
  });

  test('a loss', async () => {
    await rival.does({ type: 'attack', unit: (await rival.unit('Armor')).id, x: 20, y: 10 });
    await table.nextTurn();
    expect((await me.see()).woke.reasons).toEqual([
      { kind: 'loss', text: expect.stringMatching(/Workers \d+ \(20,10\)/) },
    ]);
  });

  test('a city with nothing queued, and not one with a queue', async () => {
    const { id } = await me.city('Home');
    await me.does(
      { type: 'set_new_units', steps: [{ do: 'fortify' }] },
      { type: 'set_production', city: id, item: 'Warriors', queue: ['Warriors'] },
      { type: 'plan', unit: (await me.unit('Workers')).id, steps: [{ x: 3, y: 10, do: 'sentry' }] },
      sleep(20),
    );
    const seen = await untilAwake(table, me);
    expect(kinds(seen)).toEqual(['nothing_queued']);
    expect(seen.units.filter(({ type }) => type === 'Warriors')).toHaveLength(2);
  });
});

describe('what wakes a seat whose sealed orders meet those of a rival', () => {
  const table = stagedTable(
    [
      city(0, 'Home', 5, 10),
      unit(0, 'Legion', 20, 10),
      unit(1, 'Horsemen', 21, 10),
      unit(0, 'Warriors', 10, 16),
      unit(1, 'Warriors', 11, 16),
    ],
    { turnMode: 'sealed' },
  );
  const [me, rival] = table.seats;

  test('an attack whose target has ridden off', async () => {
    await me.does({ type: 'research', tech: 'Monarchy' });
    for (let seen = await me.see(); seen.seatOrder.indexOf(0) < seen.seatOrder.indexOf(1); seen = await me.see())
      await table.nextTurn();
    await me.does({ type: 'attack', unit: (await me.unit('Legion')).id, x: 21, y: 10 }, sleep(10));
    await rival.does({ type: 'goto', unit: (await rival.unit('Horsemen')).id, x: 23, y: 10 });
    await table.nextTurn();
    expect((await me.see()).woke.reasons).toContainEqual({
      kind: 'order_prevented',
      text: 'Orders were prevented: attack',
    });
  });

  test('a declaration of war', async () => {
    await table.carryOut(me, { type: 'propose_treaty', seat: 1, clauses: [{ type: 'ceasefire' }] });
    await table.carryOut(rival, { type: 'accept_treaty', seat: 0 });
    await me.does(sleep(10));
    await rival.does({ type: 'declare_war', seat: 0 });
    await table.nextTurn();
    expect((await me.see()).woke.reasons).toContainEqual({ kind: 'war', text: 'You are now at war with: seat1' });
  });
});

test("an expert's message wakes its defuser", async () => {
  const protocols = { defuser: { communicationStyle: 'async' }, expert: { communicationStyle: 'async' } };
  await using match = await startMatch({ seats: [{ challenger: 'a', protocols }, { challenger: 'b' }] });
  await match.move(0, sleep(10));
  await match.ok(await match.tokenFor({ seat: 0, role: 'expert' }), '/messages', { text: 'settle by the river' });
  await match.endTurns();
  expect((await match.ok(0, '/observe')).woke.reasons).toContainEqual({
    kind: 'message',
    text: 'A message came from: your expert',
  });
});
