import * as z from 'zod';
import { RULE_KINDS } from './endpoints.ts';
import { citySchema } from './observation.ts';

const int = z.int();
const at = { x: int, y: int };

const tileSchema = z.object({
  ...at,
  terrain: z.string(),
  extras: z.array(z.string()),
  food: int,
  shields: int,
  trade: int,
  owner: int.optional(),
  workedBy: int.optional(),
  closed: z.boolean().optional().describe('In a city lookup: the city cannot work it now.'),
  age: int.describe('Turns since you saw it; 0 while in sight.'),
});
export type TileDetail = z.output<typeof tileSchema>;

export const mapWindowSchema = z.object({
  ...at,
  radius: int,
  tiles: z.array(tileSchema).describe('Known tiles only.'),
});
export type MapWindow = z.output<typeof mapWindowSchema>;

export const cityDetailSchema = citySchema.extend({
  causes: z
    .record(z.string(), z.array(z.object({ cause: z.string(), amount: int })))
    .describe('For each of the yields, amounts that add up to it.'),
  moodCauses: z
    .array(z.object({ cause: z.string(), happy: int, content: int, unhappy: int, angry: int }))
    .describe('The working citizens after each influence that changes them. An angry one counts as two unhappy.'),
  tiles: z.array(tileSchema),
  garrison: z.array(int),
  supports: z.array(int),
});
export type CityDetail = z.output<typeof cityDetailSchema>;

export const pathSchema = z.object({
  unit: int,
  turns: int.describe('0 if it arrives this turn.'),
  steps: z.array(z.object(at)),
});
export type Path = z.output<typeof pathSchema>;

const ruleSchema = z.object({
  kind: z.enum(RULE_KINDS),
  name: z.string(),
  facts: z
    .record(z.string(), z.union([z.number(), z.string(), z.array(z.string())]))
    .describe('Units have cost, attack, defense, moves, hp, firepower, class, population and needs, among others.'),
  help: z.string().optional().describe('Given when the rule was asked for by name.'),
});
export type Rule = z.output<typeof ruleSchema>;

export const rulesSchema = z.object({ rules: z.array(ruleSchema) });
export type Rules = z.output<typeof rulesSchema>;
