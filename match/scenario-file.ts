import { Refusal } from '../lib/refusal.ts';
import { BUILT_IN_SCENARIOS, type Scenario, scenarioSchema } from './scenario.ts';

/** The built-in scenarios, then those in the file that MEERKAT_SCENARIOS_FILE names. */
export async function loadScenarios(
  file: string | undefined = process.env.MEERKAT_SCENARIOS_FILE,
): Promise<Scenario[]> {
  const scenarios = [...BUILT_IN_SCENARIOS];
  if (!file) return scenarios;
  const { parseDocument, readDocuments } = await import('../lib/documents.ts');
  for (const document of await readDocuments(file)) {
    const scenario = parseDocument(scenarioSchema, document);
    if (scenarios.some(({ id }) => id === scenario.id)) {
      throw new Error(
        `${document.locate(['id'])}: there already is a scenario "${scenario.id}"; give this one another id`,
      );
    }
    scenarios.push(scenario);
  }
  return scenarios;
}

export function scenarioNamed(scenarios: readonly Scenario[], name: string): Scenario {
  const scenario = scenarios.find(({ id }) => id === name.trim().toLowerCase());
  if (scenario) return scenario;
  const known = scenarios.map(({ id }) => id).join(', ');
  throw new Refusal(400, `there is no scenario ${JSON.stringify(name.slice(0, 64))}; choose one of ${known}`);
}
