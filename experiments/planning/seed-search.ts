import { randomInt } from 'node:crypto';
import { availableParallelism } from 'node:os';
import { startsOf } from '../../engine-image/barrier/survey.ts';
import { localEngines } from '../../engine-image/freeciv/process.ts';
import { Session } from '../../engine-image/freeciv/session.ts';
import { engineSettings } from '../../match/formats/engine-settings.ts';
import type { Scenario } from '../../match/scenario.ts';
import type { Start } from '../../match/turn-record.ts';
import { SEATS } from '../../seat/seats.ts';
import { areFair } from './fair-starts.ts';

/** Gives up on a scenario where fewer than about one world in this many is fair. */
const DRAWS_PER_SEED = 300;

/** Opens a world with the engine, and stores nothing of it. */
export async function survey(scenario: Scenario, seed: number): Promise<Start[]> {
  const done = new AbortController();
  const settings = engineSettings({ scenario, seed, turns: scenario.turns });
  try {
    const session = await Session.start({
      host: localEngines(),
      settings,
      aiLevel: scenario.aiLevel,
      aiSeats: [],
      signal: done.signal,
    });
    return startsOf(
      session.observer.world,
      SEATS.map((seat) => session.seat(seat).world.home ?? 0),
    );
  } finally {
    done.abort();
  }
}

/** Draws seeds until so many have fair starts. */
export async function findFairSeeds(
  scenario: Scenario,
  count: number,
  signal: AbortSignal,
  onDraw: (found: number, drawn: number) => void,
): Promise<number[]> {
  const found = new Set<number>();
  let drawn = 0;
  const search = async (): Promise<void> => {
    while (found.size < count && drawn < DRAWS_PER_SEED * (found.size + 1) && !signal.aborted) {
      onDraw(found.size, drawn++);
      const seed = randomInt(1, 2 ** 31);
      if (areFair(await survey(scenario, seed))) found.add(seed);
    }
  };
  await Promise.all(Array.from({ length: Math.min(availableParallelism(), 8) }, search));
  signal.throwIfAborted();
  if (found.size < count)
    throw new Error(`only ${found.size} of ${drawn} worlds of ${scenario.id} were fair; give it more land`);
  return [...found].slice(0, count);
}
