import { engineVersion } from '../../engine-image/freeciv/process.ts';
import { findFairSeeds } from '../../experiments/planning/seed-search.ts';
import { loadScenarios, scenarioNamed } from '../../match/scenario-file.ts';
import { stopSignal } from '../signals.ts';
import { showProgress } from '../terminal.ts';

export async function seeds({ count, ...flags }: { scenario: string; count: number }): Promise<void> {
  const scenario = scenarioNamed(await loadScenarios(), flags.scenario);
  await engineVersion();
  const onDraw = (found: number, drawn: number): void =>
    showProgress(`${found} of ${count} seeds, from ${drawn} worlds`);
  const found = await findFairSeeds(scenario, count, stopSignal(), onDraw).finally(showProgress);
  console.log(`seeds: [${found.join(', ')}]`);
}
