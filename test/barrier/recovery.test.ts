import { appendFile, readFile, rm } from 'node:fs/promises';
import { expect, test } from 'vitest';
import { verifyMatch } from '../../engine-image/barrier/verify.ts';
import { END_TURN, seatsNamed, startMatch } from '../support/barrier.ts';
import { forgeJournal } from '../support/forgery.ts';
import { playScripted } from '../support/policies.ts';

const TWO = seatsNamed('a', 'b');

async function everythingSeen(match) {
  const { rank, turn, seatsPending } = await match.status();
  const seen = await Promise.all([0, 1].map((seat) => match.observe(seat)));
  return { rank, turn, seatsPending, seen: seen.map((observation) => ({ ...observation, deadlineSeconds: 0 })) };
}

test('whatever dies, the match goes on exactly where it was', async () => {
  await using match = await startMatch({ seats: TWO, turns: 24 });
  const pause = new AbortController();
  const playing = playScripted(match, [0, 1], pause.signal);
  await match.until(({ turn }) => turn >= 12);
  pause.abort();
  await playing;
  await match.endTurns();
  await match.move(
    0,
    { type: 'say', text: 'psst', to: 1 },
    { type: 'note', text: 'remember' },
    { type: 'fly' },
    END_TURN,
  );
  const before = await everythingSeen(match);

  match.killEngine();
  await match.until(({ phase }) => phase === 'Recovering');
  await match.untilStarted();
  expect(await everythingSeen(match)).toEqual(before);

  // A power cut: a torn record, and files that had not been published yet.
  await match.kill();
  await appendFile(match.directory.journalPath(), '{"link":"0123456789abcdef","entry":{"type":"move","seat":1,"ste');
  for (const path of [match.directory.recordPath(before.turn), match.directory.savePath(before.turn)])
    await rm(path, { force: true });
  await match.start();
  expect(await everythingSeen(match)).toEqual(before);
  expect(await match.directory.savedTurns()).toContain(before.turn);

  await match.kill('SIGTERM');
  await match.start();
  await playScripted(match, [0, 1]);
  expect(await match.untilDone()).toMatchObject({ phase: 'Finished', recoveries: 2 });
  expect(await verifyMatch(match.directory.root)).toContain('turns 1 to 24 replay');
});

test('a second barrier writes nothing and answers 503 until the first is gone', async () => {
  await using first = await startMatch({ seats: TWO });
  await first.endTurns();
  await expect.poll(async () => (await first.directory.scoreboard()).turn).toBe(2);
  const journal = await readFile(first.directory.journalPath());
  await using second = await startMatch(
    { seats: TWO },
    { dataDirectory: first.dataDirectory, id: first.id, wait: false },
  );
  const refused = await second.call(0, '/move', { actions: [END_TURN] });
  expect([refused.status, refused.headers.get('retry-after')]).toEqual([503, '1']);
  expect(await second.status()).toMatchObject({ phase: 'Recovering', turn: 2 });
  expect(await readFile(first.directory.journalPath())).toEqual(journal);

  await first.move(0, END_TURN);
  await first.kill();
  expect(await second.untilStarted()).toMatchObject({ phase: 'Running', turn: 2, seatsPending: ['Agent1'] });
});

test('a replay that diverges fails the match, which can still be resumed', async () => {
  await using match = await startMatch({ seats: TWO });
  await match.act(0, { type: 'found_city', unit: (await match.observe(0)).units[0].id });
  await match.endTurns(2);
  await match.kill('SIGTERM');
  await forgeJournal(match.directory, ({ type }) => type === 'move' && { steps: [] });
  await rm(match.directory.journalLengthPath());

  await match.start();
  const status = await match.status();
  expect(status).toMatchObject({ phase: 'Failed', done: true, error: 'turn 2: the replay diverged from the journal' });
  expect(status.rank.map(({ rank }) => rank)).toEqual([0, 0, 0, 0, 0, 0]);
  expect(await match.directory.scoreboard()).toEqual(status);

  await using resumed = await startMatch({ resume: { match: match.id } }, { dataDirectory: match.dataDirectory });
  expect(await resumed.observe(0)).toMatchObject({ turn: 3, cities: [{ size: 1 }] });
});

test('a match that keeps crashing fails with the reason', async () => {
  await using match = await startMatch({ seats: TWO });
  await match.crashForGood();
  expect(await match.status()).toMatchObject({
    phase: 'Failed',
    error: expect.stringMatching(/keeps crashing.*engine was lost/),
  });
});
