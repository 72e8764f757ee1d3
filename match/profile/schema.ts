import * as z from 'zod';
import { withRules } from '../../lib/cross-field-rules.ts';
import { type Capabilities, capabilitiesSchema, DEFAULT_IMAGE_SIZE } from './capabilities.ts';
import { POLICY_NAMES } from './policies.ts';
import { PROVIDER_NAMES } from './providers.ts';

export const API_VERSION = 'meerkat.bench/v1alpha1';

export const MODALITIES = ['text', 'image'] as const;
export type Modality = (typeof MODALITIES)[number];

const label = z.string().min(1).max(200);
const words = z.array(z.string().min(1).max(4096)).max(64);
const price = z.number().min(0);
const variableName = (advice: string) =>
  z
    .string()
    .max(100)
    .regex(/^[A-Z_][A-Z0-9_]*$/, advice);

const identitySchema = z.strictObject({
  displayName: label.optional(),
  organisation: label.optional(),
  modelPage: z
    .string()
    .max(2000)
    .regex(/^https?:\/\/\S+$/, 'write an http or https address')
    .optional(),
  openSource: z.boolean().optional(),
});

const pricesSchema = z.strictObject({
  input: price,
  output: price,
  cachedInput: price.optional().describe('Read from the cache; the input price when left out.'),
  cacheWrite: price.optional().describe('Written to the cache; 1.25 times the input price when left out.'),
});
export type Prices = z.output<typeof pricesSchema>;

const modelSchema = withRules(
  z.strictObject({
    provider: z.enum(PROVIDER_NAMES),
    name: label,
    baseUrl: z
      .string()
      .max(2000)
      .regex(/^https?:\/\/[^\s/@?#]+(\/[^\s?#]*)?$/, 'write an http or https address, with no password or query')
      .optional(),
    apiKeyEnv: variableName('write the name of an environment variable in capitals, not the key').optional(),
    prices: pricesSchema.optional().describe('US dollars for a million tokens.'),
  }),
  [
    {
      field: 'apiKeyEnv',
      message: "apiKeyEnv cannot start with MEERKAT_, since meerkat's own tokens never go to a provider",
      holds: (self) => !self.apiKeyEnv?.startsWith('MEERKAT_'),
      cel: "!has(self.apiKeyEnv) || !self.apiKeyEnv.startsWith('MEERKAT_')",
    },
  ],
);
export type ModelChoice = z.output<typeof modelSchema>;

const TAKE_BUDGET = ['anthropic', 'google', 'openrouter'];
const NO_BUDGET =
  '!has(self.model) || !has(self.capabilities.modelSettings) || !has(self.capabilities.modelSettings.reasoningBudget)';

export const playerSpecSchema = withRules(
  z.strictObject({
    identity: identitySchema.prefault({}).describe('For attribution alone.'),
    model: modelSchema.optional(),
    policy: z.enum(POLICY_NAMES).optional().describe('A built-in policy, in place of model.'),
    command: words.min(1).optional().describe('Your own agent, on one machine. With image, its entry point.'),
    files: words.optional().describe("The command's files and folders, besides those that it names."),
    image: z.string().min(1).max(512).optional().describe('Your own agent, on Kubernetes.'),
    env: z
      .array(variableName('write the name of an environment variable in capitals'))
      .max(64)
      .optional()
      .describe('The variables that an agent is given, by name.'),
    credentials: z.string().min(1).max(253).optional().describe('On Kubernetes, the Secret that holds the key.'),
    modalities: z.array(z.enum(MODALITIES)).min(1).max(MODALITIES.length).optional(),
    capabilities: capabilitiesSchema,
  }),
  [
    {
      field: 'model',
      message: 'give either model or policy, or for an agent of your own, command or image',
      holds: ({ model, policy, command, image }) => [model, policy, command ?? image].filter(Boolean).length === 1,
      cel: '[has(self.model), has(self.policy), has(self.command) || has(self.image)].exists_one(given, given)',
    },
    {
      field: 'env',
      message: "env is for a command or an image, and cannot name meerkat's own variables",
      holds: ({ env, command, image }) =>
        !env || (!!(command ?? image) && !env.some((name) => name.startsWith('MEERKAT_'))),
      cel: "!has(self.env) || ((has(self.command) || has(self.image)) && self.env.all(name, !name.startsWith('MEERKAT_')))",
    },
    {
      field: 'files',
      message: 'files goes with a command on one machine; remove it',
      holds: ({ files, command, image }) => !files || (!!command && !image),
      cel: '!has(self.files) || (has(self.command) && !has(self.image))',
    },
    {
      field: 'modalities',
      message: 'normalised and set-of-marks locations point into a picture; add image to modalities',
      holds: (self) => self.capabilities.locations === 'absolute' || (self.modalities?.includes('image') ?? true),
      cel: "self.capabilities.locations == 'absolute' || !has(self.modalities) || 'image' in self.modalities",
    },
    {
      field: 'capabilities.usageLimits.costUsd',
      message: 'a costUsd limit needs model.prices',
      holds: ({ model, capabilities }) => !model || !!model.prices || capabilities.usageLimits.costUsd === undefined,
      cel: '!has(self.model) || has(self.model.prices) || !has(self.capabilities.usageLimits) || !has(self.capabilities.usageLimits.costUsd)',
    },
    {
      field: 'capabilities.modelSettings.reasoningBudget',
      message: 'OpenRouter takes reasoningEffort or reasoningBudget, not both; remove one',
      holds: ({ model, capabilities: { modelSettings } }) =>
        model?.provider !== 'openrouter' || !modelSettings.reasoningBudget || !modelSettings.reasoningEffort,
      cel: `${NO_BUDGET} || self.model.provider != 'openrouter' || !has(self.capabilities.modelSettings.reasoningEffort)`,
    },
    {
      field: 'capabilities.modelSettings.reasoningBudget',
      message: `only ${TAKE_BUDGET.join(', ')} take a reasoningBudget; use reasoningEffort, or the server's own field in extraBody`,
      holds: ({ model, capabilities }) =>
        !model || !capabilities.modelSettings.reasoningBudget || TAKE_BUDGET.includes(model.provider),
      cel: `${NO_BUDGET} || self.model.provider in ['${TAKE_BUDGET.join("', '")}']`,
    },
  ],
);
export type PlayerSpec = z.output<typeof playerSpecSchema>;

/** A `Player` document. Its metadata may hold whatever Kubernetes adds. */
export const profileSchema = z.strictObject({
  apiVersion: z.literal(API_VERSION),
  kind: z.literal('Player'),
  metadata: z.looseObject({ name: z.string().min(1).max(253) }),
  spec: playerSpecSchema,
});

/** Where a command's files are on this machine. */
export interface Agent {
  folder: string;
  program: string;
  paths: string[];
  /** Of the command and the contents of its files. */
  digest: string;
}

export type Profile = z.output<typeof profileSchema> & { agent?: Agent };

/** The capabilities as played: `imageSize` is there exactly when the model is shown a picture. */
export function effectiveCapabilities({ spec: { modalities, capabilities } }: Profile): Capabilities {
  const { imageSize, ...rest } = capabilities;
  const seesPictures = modalities?.includes('image') ?? (imageSize !== undefined || rest.locations !== 'absolute');
  return seesPictures ? { ...rest, imageSize: imageSize ?? DEFAULT_IMAGE_SIZE } : rest;
}
