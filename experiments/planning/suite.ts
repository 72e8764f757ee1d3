import { hash } from 'node:crypto';
import canonicalize from 'canonicalize';
import * as z from 'zod';
import { ENGINE_SERIES } from '../../match/engine.ts';
import { MODALITIES } from '../../match/profile/schema.ts';
import { BUILT_IN_SCENARIOS, type Scenario, scenarioSchema } from '../../match/scenario.ts';
import { scenarioNamed } from '../../match/scenario-file.ts';
import { playRulesSchema, RULES_BEFORE_THEY_EXISTED, seedSchema } from '../../match/spec.ts';
import { INTERFACE_VERSION } from '../../seat/manual/version.ts';
import { seatProtocolsSchema } from '../../seat/protocol.ts';
import { type ExperimentSpec, PAIRING_RULES, SHIPPED_SUITE_NAMES, SUITE_RULES } from '../schema.ts';
import { SHIPPED_SUITES } from './shipped-suites.ts';

/** A suite with nothing left to look up, in one spelling. */
const resolvedSuiteSchema = z.strictObject({
  name: z.string(),
  revision: z.int(),
  scenario: scenarioSchema,
  ...playRulesSchema.shape,
  engine: z.string(),
  interfaceVersion: z.int(),
  seeds: z.array(seedSchema),
  protocols: seatProtocolsSchema,
  pairing: z.enum(PAIRING_RULES),
  modalities: z.array(z.enum(MODALITIES)),
});
export type Suite = z.output<typeof resolvedSuiteSchema>;

/** A suite as any version stored it. */
export const storedSuiteSchema = z.preprocess(
  (stored) => ({ ...RULES_BEFORE_THEY_EXISTED, ...Object(stored) }),
  resolvedSuiteSchema,
);

export const digestOf = (value: object): string => hash('sha256', canonicalize(value) ?? '');

/** Labels stay out, so renaming a scenario keeps its results. */
export function digestOfMeasured({ scenario, ...measured }: Pick<Suite, 'scenario'>): string {
  // A rule that is as it was before it existed stays out too, so that a new rule changes no stored digest.
  const stated = Object.entries(measured).filter(
    ([rule, value]) => Reflect.get(RULES_BEFORE_THEY_EXISTED, rule) !== value,
  );
  return digestOf({ ...Object.fromEntries(stated), scenario: { ...scenario, id: undefined, name: undefined } });
}

/** Names an exact suite. Seeds that can be guessed can be found from it, so it is as secret as they are. */
export const suiteDigest = ({ name, revision, ...measured }: Suite): string => digestOfMeasured(measured);

export function resolveSuite(
  spec: Pick<ExperimentSpec, 'suite' | 'shippedSuite'>,
  scenarios: readonly Scenario[],
): Suite {
  const written = spec.shippedSuite ? SHIPPED_SUITES[spec.shippedSuite] : spec.suite;
  if (!written) throw new Error('give either suite or shippedSuite');
  const { defuser, expert, turns, ...rest } = written;
  const scenario = scenarioNamed(scenarios, written.scenario);
  return {
    ...SUITE_RULES,
    ...rest,
    scenario: { ...scenario, turns: turns ?? scenario.turns },
    engine: ENGINE_SERIES,
    interfaceVersion: INTERFACE_VERSION,
    seeds: written.seeds.toSorted((a, b) => a - b),
    protocols: {
      defuser: { ...defuser, playingAlone: !expert },
      ...(expert && { expert: { ...expert, playingAlone: false } }),
    },
    modalities: MODALITIES.filter((modality) => written.modalities.includes(modality)),
  };
}

/**
 * Whether a suite has the name of a shipped one and is something else. With `isPart`, it may lack some of the seeds.
 * Under interface version 1 the shipped suites were played `live`.
 */
export function misusesShippedName(suite: Suite, isPart = false): boolean {
  const shippedSuite = SHIPPED_SUITE_NAMES.find((name) => name === suite.name);
  if (!shippedSuite) return false;
  const { engine, interfaceVersion } = suite;
  const shipped = resolveSuite({ shippedSuite }, BUILT_IN_SCENARIOS);
  const seeds = shipped.seeds.filter((seed) => !isPart || suite.seeds.includes(seed));
  const then = {
    ...shipped,
    ...(interfaceVersion === 1 && RULES_BEFORE_THEY_EXISTED),
    engine,
    interfaceVersion,
    seeds,
  };
  return suite.revision !== shipped.revision || suiteDigest(suite) !== suiteDigest(then);
}

/** The suite under a name that may be published. */
export const honestlyNamed = (suite: Suite): Suite =>
  misusesShippedName(suite) ? { ...suite, name: `${suite.name}-modified` } : suite;
