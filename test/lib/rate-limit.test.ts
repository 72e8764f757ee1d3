import { expect, test } from 'vitest';
import { RateLimiter } from '../../lib/rate-limit.ts';
import { LIMITS } from '../../seat/limits.ts';
import { SeatLimits } from '../../seat/request-limits.ts';

test('a role gets one picture at a time, and pays for it by the pixel', async () => {
  const limits = new SeatLimits();
  const ask = (seat, serve = async () => {}) =>
    limits.within(
      { match: 'm', seat, role: 'defuser', generation: 0 },
      { format: 'png', width: '2048', height: '2048' },
      serve,
    );
  await expect(ask(0, () => ask(0))).rejects.toThrow('already waiting for a picture');
  const flood = async () => {
    for (let count = 0; count < 100; count++) await ask(1);
  };
  await expect(flood()).rejects.toThrow('slow down');
  await ask(2);
});

test('the rate limit allows a burst, then the steady rate, for each caller', () => {
  const limiter = new RateLimiter();
  const admitted = (caller, now) => {
    for (let count = 0; ; count++) {
      try {
        limiter.count(caller, 1, now);
      } catch ({ status }) {
        return [count, status];
      }
    }
  };
  expect(admitted('a', 0)).toEqual([LIMITS.requestBurst, 429]);
  expect(admitted('a', 1000)).toEqual([LIMITS.requestsPerSecond, 429]);
  expect(admitted('b', 1000)).toEqual([LIMITS.requestBurst, 429]);
});
