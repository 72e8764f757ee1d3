import * as z from 'zod';
import { withRules } from '../lib/cross-field-rules.ts';
import { API_VERSION, MODALITIES } from '../match/profile/schema.ts';
import { DEFAULT_OUTAGE_GRACE_SECONDS, defaultRules } from '../match/resolve.ts';
import { turnLimit } from '../match/scenario.ts';
import { challengerSchema, playRulesSchema, seedSchema } from '../match/spec.ts';
import { checkProtocols, roleProtocolSchema } from '../seat/protocol.ts';

export const PAIRING_RULES = ['pairwise', 'with_self', 'no_expert', 'with_best_expert', 'with_best_defuser'] as const;
export type PairingRule = (typeof PAIRING_RULES)[number];

export const SHIPPED_SUITE_NAMES = ['smoke', 'solo', 'teams'] as const;
export type ShippedSuiteName = (typeof SHIPPED_SUITE_NAMES)[number];

export const EXPERIMENT_LIMITS = { seeds: 1000, roster: 200, pairings: 1600, matches: 100_000 } as const;

const nameOfLength = (length: number): z.ZodString =>
  z
    .string()
    .max(length)
    .regex(/^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$/, 'write lower-case letters, digits, dots and hyphens');

export const experimentNameSchema = nameOfLength(63);

/** The API server enforces this through the list type. */
function withoutRepeats<List extends z.ZodArray>(list: List): List {
  return list
    .superRefine((items, context) => {
      const index = items.findIndex((item, at) => items.indexOf(item) !== at);
      if (index >= 0) context.addIssue({ code: 'custom', path: [index], message: 'it is listed twice; remove one' });
    })
    .meta({ 'x-kubernetes-list-type': 'set' });
}

/** Those of a suite that names none. No installation's settings change them. */
export const SUITE_RULES = defaultRules({ ownDrivers: true });

export const suiteSchema = withRules(
  z
    .strictObject({
      name: nameOfLength(63),
      revision: z.int().min(1).default(1),
      scenario: z.string().min(1).max(63),
      turns: turnLimit.optional().describe("In place of the scenario's."),
      ...playRulesSchema.partial().shape,
      turnDeadlineSeconds: playRulesSchema.shape.turnDeadlineSeconds.default(SUITE_RULES.turnDeadlineSeconds),
      seeds: withoutRepeats(z.array(seedSchema).min(1).max(EXPERIMENT_LIMITS.seeds)),
      modalities: z.array(z.enum(MODALITIES)).min(1).max(MODALITIES.length).default(['text']),
      pairing: z.enum(PAIRING_RULES),
      defuser: roleProtocolSchema.prefault({}),
      expert: roleProtocolSchema.optional(),
    })
    .superRefine(checkProtocols),
  [
    {
      field: 'expert',
      message: 'the pairing no_expert has no expert; remove expert, or choose another pairing',
      holds: (self) => self.pairing !== 'no_expert' || self.expert === undefined,
      cel: "self.pairing != 'no_expert' || !has(self.expert)",
    },
    {
      field: 'expert',
      message: 'this pairing seats an expert; add its protocol, or set pairing to no_expert',
      holds: (self) => self.pairing === 'no_expert' || self.expert !== undefined,
      cel: "self.pairing == 'no_expert' || has(self.expert)",
    },
  ],
);
export type SuiteSpec = z.output<typeof suiteSchema>;

export const experimentSpecSchema = withRules(
  z.strictObject({
    suite: suiteSchema.optional().describe('What is measured.'),
    shippedSuite: z.enum(SHIPPED_SUITE_NAMES).optional().describe("One of meerkat's own, in place of suite."),
    roster: withoutRepeats(z.array(challengerSchema).min(1).max(EXPERIMENT_LIMITS.roster)).describe('Player names.'),
    anchors: z
      .strictObject({ defuser: challengerSchema.optional(), expert: challengerSchema.optional() })
      .optional()
      .describe('The fixed partner of with_best_defuser or with_best_expert.'),
    parallelism: z.int().min(1).max(256).default(2).describe('The most matches in play at once.'),
    paused: z.boolean().default(false).describe('Start nothing, and hold the matches in play where they are.'),
    spendingCapUsd: z
      .number()
      .positive()
      .optional()
      .describe("Over all matches, as meerkat's own drivers report their cost."),
    replays: z.int().min(0).max(10).default(2).describe('How often a void match is played again.'),
    outageGraceSeconds: z
      .number()
      .min(0)
      .max(7 * 24 * 3600)
      .default(DEFAULT_OUTAGE_GRACE_SECONDS)
      .describe("How long a seat's provider may be down before its match is parked, or an outside seat's clock runs."),
    stopEarly: z.boolean().optional().describe('Start no more matches once the order by score margin is settled.'),
    reference: z
      .string()
      .min(1)
      .max(500)
      .optional()
      .describe('The entry whose rating is 0, as the leaderboard names it.'),
    confirmEdit: z
      .string()
      .max(63)
      .optional()
      .describe('Accepts an edit that makes paid results unusable. The status gives the value.'),
  }),
  [
    {
      field: 'suite',
      message: 'give either suite or shippedSuite',
      holds: (self) => (self.suite === undefined) !== (self.shippedSuite === undefined),
      cel: 'has(self.suite) != has(self.shippedSuite)',
    },
  ],
);
export type ExperimentSpec = z.output<typeof experimentSpecSchema>;

/** An `Experiment` document. Its metadata may hold whatever Kubernetes adds. */
export const experimentSchema = z.strictObject({
  apiVersion: z.literal(API_VERSION),
  kind: z.literal('Experiment'),
  metadata: z.looseObject({ name: experimentNameSchema }),
  spec: experimentSpecSchema,
});
