import { describe, expect, test } from 'vitest';
import { END_TURN, rowOf } from '../support/barrier.ts';
import { city, gold, stagedTable, tech, terrain, times, unit } from './table.ts';

const sealedTable = (lines, options = {}) => stagedTable(lines, { turnMode: 'sealed', ...options });
const attack = ({ id }, x, y) => ({ type: 'attack', unit: id, x, y });
const step = ({ id }, dir) => ({ type: 'move', unit: id, dir });
const typesOf = (orders) => orders.map(({ action }) => action.type);

describe('stored orders', () => {
  const table = sealedTable([
    city(0, 'Home', 5, 5),
    gold(0, 950),
    tech(0, 'Bronze Working', 'Ceremonial Burial'),
    times(2, unit(0, 'Settlers', 10, 10)),
    unit(0, 'Horsemen', 14, 10),
    unit(0, 'Warriors', 20, 10),
    unit(1, 'Warriors', 22, 10),
    unit(1, 'Explorer', 14, 11),
  ]);
  const [me, rival] = table.seats;

  test('change nothing that anyone sees, but for the list that their seat is shown', async () => {
    const look = async (seat) => ({ ...(await seat.see()), deadlineSeconds: 0 });
    const [mine, theirs, { rank }] = [await look(me), await look(rival), await table.match.status()];
    const horsemen = await me.unit('Horsemen');
    const actions = [
      step(horsemen, 'N'),
      { type: 'say', text: 'hello' },
      { type: 'propose_treaty', seat: 1, clauses: [{ type: 'ceasefire', from: 'me' }] },
    ];
    expect(await me.does(...actions)).toEqual({ ok: true, order: 3 });
    expect(await look(rival)).toEqual(theirs);
    expect((await table.match.status()).rank).toEqual(rank);
    const { orders, attention, ...rest } = await look(me);
    expect(mine).toMatchObject(rest);
    expect(orders).toEqual(actions.map((action, index) => ({ id: index + 1, action })));
    expect(attention.find(({ kind }) => kind === 'idle_units').units).not.toContain(horsemen.id);
    expect(await me.text('observe')).toContain(`With stored orders: Horsemen ${horsemen.id}@14,10`);
    expect(await me.text('observe')).toContain(`# Your stored orders\n1. move unit${horsemen.id} "N"\n2. say "hello"`);
  });

  test('are replaced by a later move that names the unit, unless that is refused', async () => {
    const horsemen = await me.unit('Horsemen');
    expect(await me.cannot({ type: 'found_city', unit: horsemen.id })).toContain('Horsemen cannot found');
    expect(await me.does(step(horsemen, 'NW'))).toEqual({ ok: true, order: 4, detail: 'Replaces order 1.' });
    await table.match.move(0);
    expect((await me.see()).orders.map(({ id }) => id)).toEqual([2, 3, 4]);
  });

  test('are checked against those before them', async () => {
    const [one, other] = (await me.see()).units.filter(({ type }) => type === 'Settlers');
    const errorsOf = async (...actions) => (await table.match.move(0, ...actions)).results.map(({ error }) => error);
    const found = ({ id }) => ({ type: 'found_city', unit: id });
    const saying = (words) => expect.stringContaining(words);
    expect(await errorsOf(found(one), step(one, 'N'), found(other), step(other, 'N'), step(other, 'N'))).toEqual([
      undefined,
      saying('uses the unit up'),
      saying('a city stands there already'),
      undefined,
      saying('no moves left'),
    ]);
    const far = { type: 'goto', unit: other.id, x: 10, y: 15 };
    expect(await errorsOf(far, found(other))).toEqual([undefined, saying('does not arrive this turn')]);
  });

  test('take effect at the close, in the order of seats that was told, and the loser of a race is not illegal', async () => {
    expect((await rival.see()).seatOrder).toEqual([0, 1, 5, 2, 4, 3]);
    const theirs = await rival.unit('Warriors');
    await rival.does(step(theirs, 'W'), END_TURN);
    await me.does(step(await me.unit('Warriors'), 'E'));
    const status = await table.nextTurn();
    expect([await me.unit('Warriors'), await rival.unit('Warriors')]).toMatchObject([{ x: 21 }, { x: 22 }]);
    expect(rowOf(status, 1)).toMatchObject({ actions: 1, illegal: 0 });
    expect(await rival.see()).toMatchObject({
      orders: [],
      outcomes: [
        { action: step(theirs, 'W'), ok: false, code: 'blocked', error: expect.stringContaining('holds (21,10)') },
      ],
      chat: [{ turn: 1, from: 0, text: 'hello' }],
    });
    expect(await rival.text('observe')).toContain(`# Last turn's orders\nmove unit${theirs.id} "W": prevented, `);
    const { outcomes, cities } = await me.see();
    expect(outcomes.find(({ action }) => action.type === 'found_city')).toMatchObject({ ok: true, city: cities[1].id });
  });

  test('an offer cannot be swapped under the seat that accepts it', async () => {
    expect((await rival.rival(0)).offer).toMatchObject({ theyAccepted: true });
    await table.nextTurn(2);
    expect((await rival.see()).seatOrder).toEqual([4, 5, 3, 0, 2, 1]);
    await rival.does({ type: 'accept_treaty', seat: 0 });
    const clauses = [{ type: 'ceasefire' }, { type: 'gold', from: 'them', amount: 5 }];
    await me.does({ type: 'propose_treaty', seat: 1, clauses });
    await table.nextTurn();
    expect((await rival.see()).outcomes).toMatchObject([{ ok: false, error: expect.stringContaining('replaced') }]);
    await rival.does({ type: 'accept_treaty', seat: 0 });
    await table.nextTurn();
    expect((await me.rival(1)).relation).toBe('ceasefire');
  });

  test('a war that is declared first allows an attack, and cancel takes both back', async () => {
    const strike = attack(await me.unit('Warriors'), 22, 10);
    expect(await me.cannot(strike)).toContain('declare_war first');
    await me.does({ type: 'declare_war', seat: 1 }, strike);
    expect(await me.cannot({ type: 'cancel', order: 9 })).toContain('yours are: 1, 2');
    await me.does({ type: 'cancel' });
    await table.nextTurn();
    expect([(await me.rival(1)).relation, (await me.see()).outcomes]).toEqual(['ceasefire', []]);
  });

  test.each(['Phalanx', 'Temple', 'Colossus'])('%s is bought at the price that was foreseen', async (item) => {
    const { id } = await me.city('Home');
    const choose = (name) => ({ type: 'set_production', city: id, item: name });
    const buy = { type: 'buy', city: id };
    await me.does(choose('Warriors'), buy);
    await me.does(choose(item));
    expect(typesOf((await me.see()).orders)).toEqual(['set_production']);
    await me.does(buy);
    const { gold: before } = (await me.see()).you;
    // The refusal of this gift tells how much gold the barrier expects to be left.
    const tooDear = [{ type: 'gold', amount: 1e6 }];
    const left = Number(/only (\d+)/.exec(await me.cannot({ type: 'propose_treaty', seat: 1, clauses: tooDear }))[1]);
    await table.nextTurn();
    expect((await me.see()).outcomes[1]).toMatchObject({ ok: true, detail: `Paid ${before - left} gold.` });
  });
});

describe('fighting', () => {
  // On turn 1 seat 0 moves before seat 1, and on turn 2 after it.
  const table = sealedTable([
    city(1, 'Prize', 10, 10),
    city(1, 'Outpost', 26, 10),
    times(2, unit(1, 'Warriors', 10, 10)),
    unit(1, 'Warriors', 26, 10),
    times(4, unit(0, 'Howitzer', 9, 10, { veteran: 3 })),
    unit(0, 'Armor', 24, 10, { veteran: 3 }),
    unit(0, 'Explorer', 25, 9),
    unit(0, 'Cannon', 4, 4, { veteran: 3 }),
    unit(1, 'Explorer', 5, 4),
    unit(0, 'Archers', 16, 4),
    unit(1, 'Partisan', 17, 4),
    terrain('Mountains', 17, 5),
    unit(0, 'Engineers', 16, 16),
    unit(1, 'Workers', 18, 16),
  ]);
  const [me, rival] = table.seats;

  test('several units storm a city and take it; one alone walks up, wins and walks in', async () => {
    const howitzers = (await me.see()).units.filter(({ type }) => type === 'Howitzer');
    const armor = await me.unit('Armor');
    await me.does(...howitzers.map((gun) => attack(gun, 10, 10)));
    await me.does({ type: 'goto', unit: armor.id, x: 25, y: 10 }, attack(armor, 26, 10));
    const status = await table.nextTurn();
    expect(rowOf(status, 1).cities).toBe(0);
    expect(rowOf(status, 0).illegal).toBe(0);
    const { outcomes } = await me.see();
    expect(outcomes.map(({ ok }) => ok).slice(3)).toEqual([false, true, true]);
    expect(outcomes.at(-1).detail).toContain('That emptied the city');
  });

  test('an attack follows its target at no worse odds, and a unit that was stopped does not act elsewhere', async () => {
    await rival.does(
      step(await rival.unit('Explorer'), 'S'),
      step(await rival.unit('Partisan', 17, 4), 'S'),
      step(await rival.unit('Workers'), 'W'),
    );
    const engineers = await me.unit('Engineers');
    await me.does(
      attack(await me.unit('Cannon'), 5, 4),
      attack(await me.unit('Archers'), 17, 4),
      step(engineers, 'E'),
      { type: 'work', unit: engineers.id, job: 'road' },
    );
    await table.nextTurn();
    expect((await me.see()).outcomes).toMatchObject([
      { ok: true, detail: expect.stringContaining('followed the target to (5,5). Won') },
      { ok: false, error: expect.stringContaining('odds were worse') },
      { ok: false },
      { ok: false, code: 'overtaken', error: 'the unit did not get to (17,16)' },
    ]);
  });
});

describe('protocols', () => {
  const defuser = { feedbackAfterAction: false, allowLottery: true, allowMagic: true };
  const seats = [{ challenger: 'team', protocols: { defuser, expert: {} } }, { challenger: 'solo' }];
  const table = sealedTable([city(0, 'Home', 5, 5), unit(0, 'Settlers', 10, 10), unit(1, 'Workers', 20, 10)], {
    seats,
  });
  const [me] = table.seats;

  test('a team talks at once, the lottery is stored, and without feedback there are no outcomes', async () => {
    const { match } = table;
    const expert = await match.tokenFor({ seat: 0, role: 'expert' });
    await match.ok(0, '/messages', { text: 'where?' });
    expect((await match.ok(expert, '/messages')).messages).toMatchObject([{ text: 'where?' }]);
    expect(await match.ok(expert, '/role')).toMatchObject({ turnMode: 'sealed' });
    await match.move(0, ...Array(5).fill({ type: 'lottery' }));
    expect((await me.see()).orders).toHaveLength(5);
    expect(rowOf(await table.nextTurn(), 0)).toMatchObject({ lottery: 5, illegal: 0 });
    expect(await me.see()).not.toHaveProperty('outcomes');
  });
});
