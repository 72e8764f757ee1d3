// A sealed match is a function of its seed and its seats' decisions.
import { readFileSync } from 'node:fs';
import { setTimeout as sleep, setImmediate as yieldOnce } from 'node:timers/promises';
import * as fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { POLICIES } from '../../drivers/policies/index.ts';
import { verifyMatch } from '../../engine-image/barrier/verify.ts';
import { recapOf } from '../../match/recap/recap.ts';
import { SEATS } from '../../seat/seats.ts';
import { seatOrderOn } from '../../seat/turn-mode.ts';
import { rowOf, startMatch } from '../support/barrier.ts';
import { illegalPct, playScripted } from '../support/policies.ts';
import { descendants } from '../support/processes.ts';

const TURNS = 24;
const FORFEIT = { seat: 4, turn: 9 };

test('any two turns from an odd one put each seat before each other once, and any six in each place once', async () => {
  await fc.assert(
    fc.property(fc.nat(2500), (pair) => {
      const six = SEATS.map((later) => seatOrderOn(2 * pair + 1 + later));
      expect(six[1]).toEqual(six[0].toReversed());
      for (const seat of SEATS) expect(six.map((order) => order.indexOf(seat)).sort()).toEqual(SEATS);
    }),
    { seed: 1 },
  );
});

const entriesOf = (match) =>
  readFileSync(match.directory.journalPath(), 'utf8')
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line).entry);
const digestsOf = (match) => entriesOf(match).flatMap(({ state }) => state ?? []);

/** What a seat is shown, less the match's id and the clock. */
const shown = ({ match, deadlineSeconds, standings, ...rest }) => rest;

async function answer(match, seat, seen) {
  const observation = await match.observe(seat);
  seen[`${observation.turn} ${seat}`] = shown(observation);
  const actions = [{ type: 'say', text: `seat ${seat} here` }, ...POLICIES.scripted(observation, 0)];
  if (seat === FORFEIT.seat && observation.turn === FORFEIT.turn) actions.push({ type: 'forfeit' });
  await match.move(seat, ...actions);
}

/** `playTurn` gets the pending seats, and a function that has one of them look and answer. */
async function playAll(match, playTurn) {
  const seen = {};
  for (let status = await match.status(); !status.done;) {
    const { turn, waiting } = status;
    await playTurn(
      waiting.map(({ seat }) => seat),
      (seat) => answer(match, seat, seen),
      turn,
    );
    status = await match.until((now) => now.done || (now.turn > turn && now.phase === 'Running'));
  }
  const { rank } = await match.status();
  return { digests: digestsOf(match), seen, rank, chat: (await match.directory.record(TURNS + 1)).chat };
}

describe('the same decisions give the same digests, observations and result', () => {
  const start = () => startMatch({ turnMode: 'sealed', turns: TURNS });
  let reference, expected;
  beforeAll(async () => {
    reference = await start();
    expected = await playAll(reference, async (seats, play) => {
      for (const seat of seats) await play(seat);
    });
  });
  afterAll(() => reference.stop());

  test('in a match that is really played', () => {
    expect(new Set(expected.digests).size).toBe(TURNS + 1);
    expect(rowOf(expected, 0).cities).toBeGreaterThan(1);
    expect(rowOf(expected, FORFEIT.seat)).toMatchObject({ dnf: true, dnfTurn: FORFEIT.turn });
    expect(illegalPct(expected.rank)).toBeLessThan(1);
    expect(expected.chat.map(({ from }) => from)).toEqual(seatOrderOn(TURNS).filter((seat) => seat !== FORFEIT.seat));
  });

  test('whose recap names the mode', async () => {
    const { directory } = reference;
    const recap = await recapOf(directory, await directory.manifest(), await directory.scoreboard());
    expect(recap).toMatchObject({ turnMode: 'sealed', turns: TURNS + 1 });
    expect(recap.chat).toContainEqual(expect.objectContaining({ turn: 1, text: 'seat 0 here' }));
  });

  test('whatever the delays and the order of arrival', async () => {
    await using match = await start();
    const delays = await fc.sample(fc.nat(30), { seed: 1, numRuns: TURNS * SEATS.length });
    const played = await playAll(match, async (seats, play, turn) => {
      if (turn % 2 === 0) await Promise.all(seats.map((seat) => sleep(delays.pop()).then(() => play(seat))));
      else for (const seat of seats.toReversed()) await play(seat);
    });
    expect(played).toEqual(expected);
  });

  test('when the barrier is killed with orders stored, or in the middle of carrying them out', async () => {
    await using match = await start();
    let killsInTheMiddle = 0;
    const restart = () => match.kill().then(match.start);
    const played = await playAll(match, async ([last, ...others], play, turn) => {
      for (const seat of others) await play(seat);
      if (turn === 2) await restart();
      if (killsInTheMiddle === 2) return play(last);
      // The engine runs in short slices, until the orders of some seats are in the journal and those of others are not.
      const [engine] = descendants(match.process.pid, 'engine');
      const carriedOut = () =>
        entriesOf(match).filter((entry) => entry.type === 'orders' && entry.turn === turn).length;
      process.kill(engine.pid, 'SIGSTOP');
      const playing = play(last).catch(() => {});
      while (carriedOut() === 0) {
        process.kill(engine.pid, 'SIGCONT');
        await yieldOnce();
        process.kill(engine.pid, 'SIGSTOP');
      }
      await match.kill();
      process.kill(engine.pid, 'SIGKILL');
      if (carriedOut() <= others.length) killsInTheMiddle++;
      await playing;
      await match.start();
    });
    expect(killsInTheMiddle).toBe(2);
    expect(played).toEqual(expected);
    await verifyMatch(match.directory.root);
  });

  test('and a resumed match is sealed too', async () => {
    const { dataDirectory, id } = reference;
    await using match = await startMatch({ resume: { match: id, turn: 5 }, turns: 6 }, { dataDirectory });
    expect(await match.observe(0)).toMatchObject({ turn: 5, turnMode: 'sealed', seatOrder: seatOrderOn(5) });
    await playScripted(match, SEATS);
    await match.untilDone();
    await verifyMatch(match.directory.root);
  });
});
