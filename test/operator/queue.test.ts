import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { WorkQueue } from '../../operator/kube/queue.ts';

beforeEach(() => {
  vi.useFakeTimers({ now: 0 });
  // The longest that each back-off can be.
  vi.spyOn(Math, 'random').mockReturnValue(1);
});
afterEach(() => vi.useRealTimers());

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

test('a key added during its reconcile runs once more, afterwards, and holds no other key up', async () => {
  const starts = [];
  const queue = new WorkQueue(async (key) => {
    starts.push([key, Date.now()]);
    await pause(100);
  }, vi.fn());
  for (const key of ['a', 'a', 'a', 'b']) queue.add(key);
  await vi.advanceTimersByTimeAsync(1000);
  expect(starts).toEqual([
    ['a', 0],
    ['b', 0],
    ['a', 100],
  ]);
});

test('failures back off up to a ceiling, and a success starts afresh', async () => {
  const times = [];
  let failing = true;
  const queue = new WorkQueue(async () => {
    times.push(Date.now());
    if (failing) throw new Error('refused');
  }, vi.fn());
  const gaps = () => times.slice(1).map((time, index) => time - times[index]);
  queue.add('a');
  await vi.advanceTimersByTimeAsync(120_000);
  expect(gaps().slice(0, 3)).toEqual([50, 100, 200]);
  expect(Math.max(...gaps())).toBe(30_000);

  failing = false;
  await vi.advanceTimersByTimeAsync(30_000);
  failing = true;
  queue.add('a');
  await vi.advanceTimersByTimeAsync(50);
  expect(gaps().at(-1)).toBe(50);
});

test('stopping waits for the reconcile in flight and starts no other', async () => {
  const finished = [];
  const queue = new WorkQueue(async (key) => {
    await pause(100);
    finished.push(key);
    return 1;
  }, vi.fn());
  queue.add('a');
  const stopping = queue.stop().then(() => [...finished]);
  queue.add('b');
  await vi.advanceTimersByTimeAsync(1000);
  expect([await stopping, finished]).toEqual([['a'], ['a']]);
});
