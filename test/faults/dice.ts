import { hash } from 'node:crypto';

/** The same seed gives the same throws. */
export function dice(seed) {
  let throws = 0;
  const fraction = () => hash('sha256', `${seed} ${throws++}`, 'buffer').readUInt32BE() / 2 ** 32;
  const below = (limit) => Math.floor(fraction() * limit);
  return { fraction, below, chance: (odds) => fraction() < odds, pick: (items) => items[below(items.length)] };
}
