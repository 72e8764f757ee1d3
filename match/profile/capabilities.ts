import * as z from 'zod';
import { withRules } from '../../lib/cross-field-rules.ts';
import { LIMITS } from '../../seat/limits.ts';
import { PROMPT_PARTS, unknownPlaceholders } from './prompt.ts';

const tokens = z.int().min(1).max(1e13);
const promptText = z.string().min(1).max(20_000).normalize();
const PLACEHOLDERS = PROMPT_PARTS.map((part) => `{{${part}}}`).join(', ');
const pixels = z.int().min(64).max(2048);

export const DEFAULT_IMAGE_SIZE = { width: 768, height: 576 } as const;

const modelSettingsSchema = z.strictObject({
  temperature: z.number().min(0).max(2).optional(),
  topP: z.number().min(0).max(1).optional(),
  topK: z.int().min(1).optional(),
  presencePenalty: z.number().min(-2).max(2).optional(),
  frequencyPenalty: z.number().min(-2).max(2).optional(),
  seed: z.int().optional(),
  stopSequences: z.array(z.string().min(1).max(100)).max(16).optional(),
  maxTokens: tokens.optional().describe('The most output tokens in one answer.'),
  reasoningEffort: z.enum(['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max']).optional(),
  reasoningBudget: tokens.optional().describe('The most reasoning tokens in one answer.'),
  extraBody: z
    .looseObject({})
    .meta({ 'x-kubernetes-preserve-unknown-fields': true, additionalProperties: undefined })
    .optional()
    .describe("Merged into each request's JSON, in the provider's own spelling."),
  extraHeaders: z.record(z.string(), z.string().max(2000)).optional().describe('Never a key: use apiKeyEnv.'),
  timeout: z.number().positive().max(86_400).default(900).describe('Seconds of silence before a call counts as hung.'),
  promptCaching: z.boolean().default(true).describe('Mark cache breakpoints, where the provider needs them.'),
});
export type ModelSettings = z.output<typeof modelSettingsSchema>;

const usageLimitsSchema = z.strictObject({
  requests: z.int().min(1).optional(),
  inputTokens: tokens.optional(),
  outputTokens: tokens.optional(),
  totalTokens: tokens.optional(),
  costUsd: z.number().positive().optional().describe('Needs model.prices.'),
});
export type UsageLimits = z.output<typeof usageLimitsSchema>;

const fields = z.strictObject({
  playerName: z.string().min(1).max(LIMITS.challengerLength).describe('The name in rosters and results.'),
  thinking: z.enum(['inner-monologue', 'thinking-out-loud']).default('inner-monologue'),
  structuredOutput: z.enum(['tool', 'native', 'prompted', 'none']).default('tool'),
  includeSchema: z
    .boolean()
    .default(true)
    .describe("Put the answer's JSON Schema in the prompt, unless tools carry it."),
  imageSize: z.strictObject({ width: pixels, height: pixels }).optional().describe('Of the map picture.'),
  tokensPerImage: z.int().min(0).max(100_000).default(600).describe('What a picture is taken to cost before a call.'),
  observationRetention: z.int().min(0).max(20).default(3).describe('Earlier turns that the prompt always keeps.'),
  locations: z.enum(['absolute', 'normalised', 'set-of-marks']).default('absolute'),
  coordinateScale: z.number().optional().describe("With normalised locations, the value at the picture's far edges."),
  generateFeedback: z.boolean().default(true).describe('Tell the model what was wrong with a malformed answer.'),
  stepsPerTurn: z
    .int()
    .min(1)
    .max(50)
    .default(8)
    .describe('Model answers in one turn, after which the driver ends it.'),
  instructions: promptText.optional().describe('Added at the end of the system prompt.'),
  systemPrompt: promptText
    .refine((text) => unknownPlaceholders(text).length === 0, {
      error: ({ input }) => `${unknownPlaceholders(String(input))[0]} is no part of the manual; use ${PLACEHOLDERS}`,
    })
    .optional()
    .describe(
      `In place of the system prompt. It may name the usual one's parts: ${PROMPT_PARTS.join(', ')}, each in double braces.`,
    ),
  modelSettings: modelSettingsSchema.prefault({}),
  usageLimits: usageLimitsSchema.prefault({}).describe('For one role in one match. Past one, the player gives up.'),
});

export const capabilitiesSchema = withRules(fields, [
  {
    field: 'structuredOutput',
    message: 'thinking-out-loud cannot use structured output; set structuredOutput to none, or change thinking',
    holds: (self) => self.thinking !== 'thinking-out-loud' || self.structuredOutput === 'none',
    cel: "self.thinking != 'thinking-out-loud' || self.structuredOutput == 'none'",
  },
  {
    field: 'includeSchema',
    message: 'prompted structuredOutput always includes the schema; set includeSchema to true',
    holds: (self) => self.structuredOutput !== 'prompted' || self.includeSchema,
    cel: "self.structuredOutput != 'prompted' || self.includeSchema",
  },
  {
    field: 'coordinateScale',
    message: 'normalised locations need a positive coordinateScale, such as 1000',
    holds: (self) => self.locations !== 'normalised' || (self.coordinateScale ?? 0) > 0,
    cel: "self.locations != 'normalised' || (has(self.coordinateScale) && self.coordinateScale > 0.0)",
  },
  {
    field: 'coordinateScale',
    message:
      'absolute and set-of-marks locations have no scale; remove coordinateScale, or set locations to normalised',
    holds: (self) => self.locations === 'normalised' || self.coordinateScale === undefined,
    cel: "self.locations == 'normalised' || !has(self.coordinateScale)",
  },
]);
export type Capabilities = z.output<typeof capabilitiesSchema>;
