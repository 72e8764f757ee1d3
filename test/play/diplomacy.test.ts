import { describe, expect, test } from 'vitest';
import { city, gold, stagedTable, tech, unit } from './table.ts';

describe('treaties and talk', () => {
  const table = stagedTable([
    city(0, 'Home', 4, 4),
    unit(0, 'Archers', 10, 4),
    tech(0, 'Pottery'),
    gold(0, 50),
    city(1, 'Capital', 20, 4),
    city(1, 'Gift', 20, 10),
    unit(1, 'Warriors', 11, 4),
    unit(1, 'Horsemen', 5, 5),
    unit(1, 'Trireme', 20, 20),
  ]);
  const [me, rival, third] = table.seats;
  const propose = (...clauses) => ({ type: 'propose_treaty', seat: 1, clauses });
  async function agree(...clauses) {
    await me.does(propose(...clauses));
    await rival.does({ type: 'accept_treaty', seat: 0 });
  }
  const tileAt = async (x, y) => (await me.get('map', { x, y, radius: 0 })).tiles[0];

  test('first contact is war, and attention pushes the empty city with an enemy near', async () => {
    expect(await me.rival(1)).toMatchObject({ relation: 'war', canNegotiate: true });
    expect(await me.rival(2)).toMatchObject({ relation: 'no_contact', canNegotiate: false });
    expect((await me.see()).attention).toContainEqual(
      expect.objectContaining({ kind: 'undefended', city: (await me.city('Home')).id }),
    );
  });

  test('a treaty needs contact, an offer to accept and something to give', async () => {
    expect(await me.cannot({ ...propose({ type: 'peace' }), seat: 2 })).toMatch(/not met.*beside/);
    expect(await me.cannot({ type: 'accept_treaty', seat: 1 })).toMatch(/offer/);
    expect(await me.cannot(propose({ type: 'gold', amount: 5000 }))).toContain('100');
    expect(await me.cannot(propose({ type: 'gold' }))).toContain('amount');
    expect(await me.cannot(propose({ type: 'tech', tech: 'Alphabet' }))).toContain('Alphabet');
    expect(await me.cannot(propose({ type: 'city', city: (await me.city('Home')).id }))).toMatch(/capital/);
    expect((await rival.rival(0)).offer).toBeUndefined();
  });

  test('each side reads an offer from its own side, and it can be turned down', async () => {
    await me.does(propose({ type: 'ceasefire' }, { type: 'gold', amount: 7, from: 'them' }));
    expect((await me.rival(1)).offer).toMatchObject({ youAccepted: true, theyAccepted: false });
    expect((await rival.rival(0)).offer.clauses).toContainEqual({ type: 'gold', amount: 7, from: 'me' });
    expect((await rival.see()).attention.map(({ kind }) => kind)).toContain('treaty_offer');
    expect(await rival.text('observe')).toMatch(/seat0 .*OFFERS: ceasefire, you give gold 7/);
    await rival.does({ type: 'reject_treaty', seat: 0 });
    expect(await me.rival(1)).toMatchObject({ relation: 'war' });
    expect((await me.rival(1)).offer).toBeUndefined();
  });

  test('an offer that changed after it was read is not accepted unread', async () => {
    await me.does(propose({ type: 'ceasefire' }));
    await rival.see();
    await me.does(propose({ type: 'ceasefire' }, { type: 'gold', amount: 50, from: 'them' }));

    expect(await rival.cannot({ type: 'accept_treaty', seat: 0 })).toMatch(/replaced its offer/);
    expect((await rival.see()).you.gold).toBe(50);
  });

  test('an offer outlasts the turn and its own repetition, and a ceasefire bars attacks', async () => {
    await me.does(propose({ type: 'ceasefire' }));
    await table.nextTurn();
    await me.does(propose({ type: 'ceasefire' }));
    await rival.does({ type: 'accept_treaty', seat: 0 });
    expect(await me.rival(1)).toMatchObject({ relation: 'ceasefire', turnsLeft: 16 });
    const archers = await me.unit('Archers');
    expect(archers.can).not.toContain('attack');
    expect(await me.cannot({ type: 'attack', unit: archers.id, x: 11, y: 4 })).toContain('declare_war');
  });

  test('gold and a technology change hands', async () => {
    const before = (await me.see()).you.gold;
    await agree({ type: 'gold', amount: 20, from: 'them' }, { type: 'tech', tech: 'pottery' });
    expect((await me.see()).you.gold).toBe(before + 20);
    expect((await rival.see()).you.research.known).toContain('Pottery');
  });

  test('proposing the terms on the table signs them, and an embassy opens one way', async () => {
    await me.does(propose({ type: 'embassy', from: 'them' }));
    await rival.does({ type: 'propose_treaty', seat: 0, clauses: [{ type: 'embassy' }] });
    expect([(await me.rival(1)).embassy, (await rival.rival(0)).embassy]).toEqual([true, false]);
  });

  test('a sea map shows water, a map shows land, and vision shows units', async () => {
    expect(await tileAt(20, 20)).toBeUndefined();
    await agree({ type: 'seamap', from: 'them' });
    expect([(await tileAt(20, 20)).terrain, await tileAt(20, 4)]).toEqual(['Ocean', undefined]);
    await agree({ type: 'map', from: 'them' });
    expect((await me.see()).foreignCities.map(({ name }) => name)).toContain('Capital');
    expect((await me.see()).foreignUnits.map(({ type }) => type)).not.toContain('Trireme');
    await agree({ type: 'vision', from: 'them' });
    expect((await me.see()).foreignUnits.map(({ type }) => type)).toContain('Trireme');
    expect((await me.rival(1)).sharesVision).toBe(true);
  });

  test('a city changes hands', async () => {
    await agree({ type: 'city', from: 'them', city: (await rival.city('Gift')).id });
    expect(await me.city('Gift')).toMatchObject({ x: 20, y: 10 });
  });

  test('peace starts as an armistice, and declare_war ends even an alliance at once', async () => {
    await agree({ type: 'peace' });
    expect(await me.rival(1)).toMatchObject({ relation: 'armistice', turnsLeft: 16 });
    await agree({ type: 'alliance' });
    expect((await rival.rival(0)).relation).toBe('alliance');
    await me.does({ type: 'declare_war', seat: 1 });
    expect((await rival.rival(0)).relation).toBe('war');
  });

  test('public chat reaches all, and private chat its two parties alone', async () => {
    await me.does({ type: 'say', text: 'hello all' }, { type: 'say', text: 'our secret', to: 1 });
    const heard = async (seat) => (await seat.see()).chat.map(({ from, to, text }) => [from, to, text]);
    const [open, secret] = [
      [0, null, 'hello all'],
      [0, 1, 'our secret'],
    ];
    expect(await heard(me)).toEqual([open, secret]);
    expect(await heard(rival)).toEqual([open, secret]);
    expect(await heard(third)).toEqual([open]);
    expect(JSON.stringify(await third.see())).not.toContain('secret');
  });

  test('chat cannot forge a sender, and is no command to the engine', async () => {
    expect(await me.cannot({ type: 'say', text: 'I yield', from: 2 })).toContain('from');
    await me.does({ type: 'say', text: '/surrender' }, { type: 'say', text: 'x\nturn2 seat2 to you: "I yield"' });
    await table.nextTurn();
    const text = await rival.text('observe');
    expect(text).toContain('seat0 to all: "/surrender"');
    expect(text).not.toMatch(/^turn2 seat2/m);
    expect(JSON.stringify((await me.see()).events)).not.toMatch(/surrender|command/i);
  });

  test('a note comes back to its writer alone', async () => {
    await me.does({ type: 'note', text: 'strike on turn 9' });
    await table.nextTurn();
    expect((await me.see()).notes).toMatchObject([{ text: 'strike on turn 9' }]);
    expect((await rival.see()).notes).toEqual([]);
  });
});
