import { randomInt } from 'node:crypto';
import { mkdtemp, rm } from 'node:fs/promises';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { createLogger } from '../../core/log.ts';
import { MatchDirectory } from '../../core/match/directory.ts';
import { matchOrderSchema } from '../../core/match/order.ts';
import type { Start } from '../../core/match/turn-record.ts';
import type { Scenario } from '../../core/scenario.ts';
import { loadScenarios, scenarioNamed } from '../../core/scenario-file.ts';
import { SEATS } from '../../core/seats.ts';
import { loadKeys } from '../../core/tokens/keys.ts';
import { areFair } from '../../experiments/planning/fair-starts.ts';
import { LocalRuntime } from '../local/runtime.ts';
import { showProgress } from '../play/report.ts';
import { stopSignal } from '../signals.ts';

/** Gives up on a scenario where fewer than about one world in this many is fair. */
const DRAWS_PER_SEED = 200;

/** Opens worlds with the real engine, in a private directory that is then removed. */
export async function withSurveyor<Value>(
  scenario: Scenario,
  work: (startsOf: (seed: number) => Promise<Start[]>) => Promise<Value>,
): Promise<Value> {
  const dataDirectory = await mkdtemp(join(tmpdir(), 'meerkat-seeds-'));
  const runtime = new LocalRuntime({
    dataDirectory,
    keys: await loadKeys(dataDirectory),
    log: createLogger('seeds'),
    render: false,
  });
  const seats = SEATS.map(() => ({ challenger: 'surveyor' }));
  try {
    return await work(async (seed) => {
      const { id } = await runtime.create(matchOrderSchema.parse({ scenario, seed, seats }));
      await runtime.stop(id);
      return (await MatchDirectory.of(dataDirectory, id).record(1)).starts ?? [];
    });
  } finally {
    await runtime.close();
    await rm(dataDirectory, { recursive: true, force: true });
  }
}

/** Unguessable seeds whose worlds are fair. */
function drawSeeds(
  scenario: Scenario,
  count: number,
  signal: AbortSignal,
  onDraw: (found: number, drawn: number) => void,
): Promise<number[]> {
  return withSurveyor(scenario, async (startsOf) => {
    const found = new Set<number>();
    let drawn = 0;
    const search = async (): Promise<void> => {
      while (found.size < count) {
        signal.throwIfAborted();
        if (drawn >= DRAWS_PER_SEED * (found.size + 1)) {
          throw new Error(
            `only ${found.size} of ${drawn} worlds of ${scenario.id} were fair; give the scenario more land`,
          );
        }
        const seed = randomInt(1, 2 ** 31);
        if (areFair(await startsOf(seed))) found.add(seed);
        onDraw(Math.min(found.size, count), ++drawn);
      }
    };
    await Promise.all(Array.from({ length: Math.min(availableParallelism(), 8) }, search));
    return [...found].slice(0, count).sort((a, b) => a - b);
  });
}

export async function seeds(flags: { scenario: string; count: number }): Promise<void> {
  const scenario = scenarioNamed(await loadScenarios(), flags.scenario);
  const onDraw = (found: number, drawn: number): void =>
    showProgress(`${found} of ${flags.count} seeds, from ${drawn} worlds`);
  const drawn = await drawSeeds(scenario, flags.count, stopSignal(), onDraw).finally(showProgress);
  console.log(`seeds: [${drawn.join(', ')}]`);
}
