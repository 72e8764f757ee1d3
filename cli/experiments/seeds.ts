import { randomInt } from 'node:crypto';
import { availableParallelism } from 'node:os';
import { startsOf } from '../../engine-image/barrier/survey.ts';
import { engineVersion, localEngines } from '../../engine-image/freeciv/process.ts';
import { Session } from '../../engine-image/freeciv/session.ts';
import { engineSettings } from '../../engine-image/freeciv/settings.ts';
import { areFair } from '../../experiments/planning/fair-starts.ts';
import type { Scenario } from '../../match/scenario.ts';
import { loadScenarios, scenarioNamed } from '../../match/scenario-file.ts';
import type { Start } from '../../match/turn-record.ts';
import { SEATS } from '../../seat/seats.ts';
import { stopSignal } from '../signals.ts';
import { showProgress } from '../terminal.ts';

/** Gives up on a scenario where fewer than about one world in this many is fair. */
const DRAWS_PER_SEED = 300;

/** Opens a world with the engine, and stores nothing of it. */
export async function survey(scenario: Scenario, seed: number): Promise<Start[]> {
  const done = new AbortController();
  const settings = engineSettings(scenario, seed, scenario.turns);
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

export async function seeds({ count, ...flags }: { scenario: string; count: number }): Promise<void> {
  const scenario = scenarioNamed(await loadScenarios(), flags.scenario);
  await engineVersion();
  const signal = stopSignal();
  const found = new Set<number>();
  let drawn = 0;
  const search = async (): Promise<void> => {
    while (found.size < count && drawn < DRAWS_PER_SEED * (found.size + 1) && !signal.aborted) {
      showProgress(`${found.size} of ${count} seeds, from ${drawn++} worlds`);
      const seed = randomInt(1, 2 ** 31);
      if (areFair(await survey(scenario, seed))) found.add(seed);
    }
  };
  await Promise.all(Array.from({ length: Math.min(availableParallelism(), 8) }, search)).finally(showProgress);
  signal.throwIfAborted();
  if (found.size < count)
    throw new Error(`only ${found.size} of ${drawn} worlds of ${scenario.id} were fair; give it more land`);
  console.log(`seeds: [${[...found].slice(0, count).join(', ')}]`);
}
