import * as fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { matchCache } from '../../operator/cluster.ts';
import { MatchSlots } from '../../operator/match/slots.ts';

const STATUSES = {
  queued: { conditions: [{ type: 'Ready', reason: 'Queued' }] },
  blocked: { conditions: [{ type: 'Ready', reason: 'SecretMissing' }] },
  live: { launch: {}, conditions: [] },
  done: { launch: {}, done: true, conditions: [] },
};

test('whatever order the queued matches ask in, the oldest get the free places and no more', async () => {
  const arrivals = fc.array(fc.record({ state: fc.constantFrom(...Object.keys(STATUSES)), asks: fc.nat() }), {
    size: 'medium',
  });
  await fc.assert(
    fc.property(arrivals, fc.integer({ min: 1, max: 12 }), (arrived, limit) => {
      vi.stubEnv('MEERKAT_MAX_LIVE_MATCHES', String(limit));
      const matches = arrived.map(({ state, asks }, index) => ({
        state,
        asks,
        status: STATUSES[state],
        metadata: { name: `m${index}`, uid: `${index}`, creationTimestamp: new Date(index * 1000).toISOString() },
      }));
      const cache = matchCache();
      for (const match of matches) cache.add(match);
      const slots = new MatchSlots(cache);
      const queued = matches.filter(({ state }) => state === 'queued');
      const due = queued.slice(0, Math.max(0, limit - matches.filter(({ state }) => state === 'live').length));
      expect(slots.nextInLine()).toEqual(due);
      const admitted = queued.toSorted((a, b) => a.asks - b.asks).filter((match) => slots.take(match));
      expect(new Set(admitted)).toEqual(new Set(due));
    }),
    { seed: 5 },
  );
});
