// Left to itself, the engine never ends a turn in the first three of these.
import { expect, test } from 'vitest';
import { END_TURN, seatsNamed, startMatch } from '../support/barrier.ts';

async function disbandAll(match, seat) {
  const { units } = await match.observe(seat);
  return match.move(seat, ...units.map(({ id }) => ({ type: 'disband', unit: id })));
}

test('a connected seat is handed to the AI while the turn waits for it', async () => {
  await using match = await startMatch({ seats: seatsNamed('stays', 'leaves') });
  await match.move(0, END_TURN);
  expect(await match.act(1, { type: 'forfeit' })).toEqual({ ok: true });
  expect(await match.observe(0, '?wait=60')).toMatchObject({ turn: 2, turnOpen: true });
  const status = await match.endTurns(2);
  expect(status).toMatchObject({ turn: 4, seatsPending: ['Agent0'] });
  expect(status.rank.at(-1)).toMatchObject({ seat: 1, dnf: true, dnfCause: 'forfeit', stalls: 0 });
  expect(await match.call(1, '/observe')).toMatchObject({ status: 409, body: { dnf: true } });
});

test('the last pending seat dies', async () => {
  await using match = await startMatch({ seats: seatsNamed('lives', 'dies') });
  await match.move(0, END_TURN);
  await disbandAll(match, 1);
  const status = await match.until(({ turn }) => turn === 2);
  expect(status.rank.at(-1)).toMatchObject({ seat: 1, rank: 6, alive: false, elimTurn: 1, dnf: false });
  expect(await match.observe(1, '?wait=60')).toMatchObject({ alive: false, turnOpen: false, done: false, units: [] });
  expect(await match.move(1, END_TURN)).toMatchObject({ alive: false, results: [{ ok: false, code: 'eliminated' }] });
});

test('no living played seat is left', async () => {
  await using match = await startMatch({ seats: seatsNamed('dies'), turns: 4 });
  expect(await disbandAll(match, 0)).toMatchObject({ alive: false, turnOpen: false });
  expect(await match.untilDone()).toMatchObject({ phase: 'Finished', turn: 4, ending: 'turn_limit' });
});

test('the last civilization alive wins by conquest on the spot', async () => {
  await using match = await startMatch();
  for (const seat of [1, 2, 3, 4, 5]) {
    await disbandAll(match, seat);
    if (seat === 3) await match.endTurns();
  }
  const status = await match.untilDone();
  expect(status).toMatchObject({ phase: 'Finished', ending: 'conquest', turn: 2 });
  expect(status.rank.map(({ seat, rank }) => [seat, rank])).toEqual([
    [0, 1],
    [4, 2],
    [5, 2],
    [1, 4],
    [2, 4],
    [3, 4],
  ]);
  expect((await match.observe(0)).map.terrain.join('')).toContain('?');
});
