import { hash } from 'node:crypto';
import * as z from 'zod';
import { withRules } from '../../lib/cross-field-rules.ts';
import { POLICY_NAMES } from '../../match/profile/policies.ts';
import type { Profile } from '../../match/profile/schema.ts';
import { scenarioSchema } from '../../match/scenario.ts';
import { scoreboardSchema } from '../../match/scoreboard.ts';
import {
  challengerSchema,
  type MatchSpec,
  matchSettingsSchema,
  matchSpecSchema,
  resumeSchema,
  seatSpecSchema,
  seedSchema,
} from '../../match/spec.ts';
import { seatProtocolsSchema } from '../../seat/protocol.ts';
import { ANCHOR, isAnchor, type Role, SEAT_COUNT } from '../../seat/seats.ts';
import { conditionsSchema, objectNameSchema } from './resource.ts';

const words = z.array(z.string().max(4096)).max(64);

const driverSchema = withRules(
  z.strictObject({
    policy: z.enum(POLICY_NAMES).optional().describe('A built-in policy.'),
    player: objectNameSchema.optional().describe('A Player, with its profile and credentials.'),
    image: z.string().min(1).max(512).optional().describe('Your own agent. It gets MEERKAT_URL and MEERKAT_TOKEN.'),
    command: words.optional(),
    args: words.optional(),
    credentials: objectNameSchema.optional().describe("A Secret whose keys become the image's environment."),
  }),
  [
    {
      field: 'policy',
      message: 'give exactly one of policy, player and image',
      holds: ({ policy, player, image }) => [policy, player, image].filter(Boolean).length === 1,
      cel: '[has(self.policy), has(self.player), has(self.image)].exists_one(given, given)',
    },
    {
      field: 'image',
      message: 'command, args and credentials go with image; a Player names its own credentials',
      holds: ({ image, command, args, credentials }) => !!image || !(command || args || credentials),
      cel: 'has(self.image) || !(has(self.command) || has(self.args) || has(self.credentials))',
    },
  ],
);
export type DriverSpec = z.output<typeof driverSchema>;

/** checkProtocols in CEL, so that `kubectl apply` refuses what the REST API refuses. */
export const PROTOCOL_RULES = [
  {
    rule: '!has(self.expert) || !has(self.expert.playingAlone) || !self.expert.playingAlone',
    fieldPath: '.expert.playingAlone',
    message: 'an expert cannot play alone; set it to false',
  },
  {
    rule: '!has(self.defuser) || !has(self.defuser.playingAlone) || self.defuser.playingAlone != has(self.expert)',
    fieldPath: '.defuser.playingAlone',
    message: 'a defuser plays alone exactly when there is no expert',
  },
  {
    rule: `!has(self.expert) || (has(self.expert.communicationStyle) && self.expert.communicationStyle == 'async') == (has(self.defuser) && has(self.defuser.communicationStyle) && self.defuser.communicationStyle == 'async')`,
    fieldPath: '.expert.communicationStyle',
    message: 'both roles need one style',
  },
];

const seatSchema = withRules(
  z.strictObject({
    challenger: challengerSchema.describe(`A label for results. ${ANCHOR} seats the engine's own AI.`),
    driver: driverSchema.optional().describe('Who plays. Without it, the seat is played from outside.'),
    expertDriver: driverSchema.optional().describe("Who plays a team's expert."),
    protocols: seatProtocolsSchema.meta({ 'x-kubernetes-validations': PROTOCOL_RULES }).prefault({}),
    isolation: seatSpecSchema.shape.isolation.describe('For the record of a seat played from outside.'),
    players: seatSpecSchema.shape.players.describe('For the record of a seat played from outside.'),
  }),
  [
    {
      field: 'expertDriver',
      message: 'an expertDriver needs a team; add protocols: {expert: {}}',
      holds: ({ expertDriver, protocols }) => !expertDriver || !!protocols.expert,
      cel: '!has(self.expertDriver) || (has(self.protocols) && has(self.protocols.expert))',
    },
    {
      field: 'challenger',
      message: `the engine plays ${ANCHOR}; remove its drivers, or give it another label`,
      holds: ({ challenger, driver, expertDriver }) => !isAnchor(challenger) || !(driver || expertDriver),
      cel: `self.challenger.trim().lowerAscii() != '${ANCHOR}' || !(has(self.driver) || has(self.expertDriver))`,
    },
  ],
);
export type ResourceSeat = z.output<typeof seatSchema>;

export const matchResourceSchema = withRules(
  z.strictObject({
    ...matchSettingsSchema.partial().shape,
    seed: seedSchema.optional(),
    resume: resumeSchema.optional(),
    ...matchSpecSchema.pick({ experiment: true, trial: true }).shape,
    scenario: z.string().max(63).optional().describe("Such as arena or arena-short. A resume takes its source's."),
    customScenario: scenarioSchema.optional().describe('A whole scenario, in place of naming one.'),
    seats: z
      .array(seatSchema)
      .max(SEAT_COUNT)
      .optional()
      .describe("Up to six; the rest are anchors. A resume without it keeps its source's, played from outside."),

    tokenSecrets: z
      .boolean()
      .default(true)
      .describe('Give each role without a driver a namespace whose Secret holds its token.'),
    render: z.boolean().default(true).describe('Render the videos when the match ends or is deleted.'),
    paused: z.boolean().default(false).describe('Stops the deadline clock.'),
    ttlSecondsAfterFinished: z.int().min(0).optional().describe('When to delete this resource. Its data stays.'),
  }),
  [
    {
      field: 'scenario',
      message: "give exactly one of scenario, customScenario and resume, which takes its source's scenario",
      holds: ({ scenario, customScenario, resume }) => [scenario, customScenario, resume].filter(Boolean).length === 1,
      cel: '[has(self.scenario), has(self.customScenario), has(self.resume)].exists_one(given, given)',
    },
    {
      field: 'seed',
      message: "a resumed match keeps its source's world; remove seed",
      holds: ({ seed, resume }) => seed === undefined || !resume,
      cel: '!has(self.seed) || !has(self.resume)',
    },
  ],
);
export type MatchResourceSpec = z.output<typeof matchResourceSchema>;

export const MUTABLE_FIELDS = ['paused', 'render', 'ttlSecondsAfterFinished'];

/** One role that gets a namespace. With no policy, profile or image, it holds the role's Secret alone. */
export interface Tenant extends Omit<DriverSpec, 'player'> {
  seat: number;
  role: Role;
  namespace: string;
  profile?: Profile | undefined;
}

/** What a match runs with. It is fixed at the start, so that no upgrade or edited Player changes a live match. */
export interface Launch {
  image: string;
  spec?: MatchSpec;
  /** In place of `spec` for a match that version 0.1 launched, whose image reads it in that form. */
  order?: object;
  tenants: Tenant[];
}

export const matchStatusSchema = scoreboardSchema
  .omit({ match: true, waiting: true })
  .partial()
  .extend({
    id: z.string().describe("Names the match's directory and its addresses in the REST API."),
    observedGeneration: z.int(),
    sameAs: z.string().optional().describe('The match that this name and spec were played as before. It has the data.'),
    leader: z.string().optional(),
    conditions: conditionsSchema,
    launch: z.custom<Launch>().optional().describe('What the match runs with, fixed when it left the queue.'),
  });
export type MatchStatus = z.output<typeof matchStatusSchema>;

/** A resource's uid is never reused, so neither is the id, even under the same name. */
export const matchIdOf = ({ metadata }: { metadata: { uid: string } }): string =>
  hash('sha256', metadata.uid).slice(0, 16);
