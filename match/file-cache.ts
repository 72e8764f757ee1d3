import { stat } from 'node:fs/promises';
import { LRUCache } from 'lru-cache';
import { ifPresent } from '../lib/files.ts';

/** Keeps what was read from the last `max` files. One is read again only when its length has changed. */
export function fileCache<Value>(max: number): (path: string, read: () => Promise<Value>) => Promise<Value> {
  const recent = new LRUCache<string, { value: Value }, () => Promise<Value>>({
    max,
    // A read that is under way when its entry is evicted must still finish.
    ignoreFetchAbort: true,
    fetchMethod: async (_key, _stale, { context: read }) => ({ value: await read() }),
  });
  return async (path, read) => {
    const size = (await ifPresent(stat(path)))?.size;
    return (await recent.forceFetch(`${path} ${size}`, { context: read })).value;
  };
}
