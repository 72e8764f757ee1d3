import * as z from 'zod';

/** Why an action was refused. The words of an `error` may change; these do not. docs/agent.md explains each. */
export const refusalCodeSchema = z.enum([
  'malformed',
  'unknown_name',
  'unknown_id',
  'no_moves',
  'no_gold',
  'blocked',
  'against_rules',
  'not_permitted',
  'over_limit',
  'turn_over',
  'eliminated',
  'match_over',
  'overtaken',
  'engine_refused',
  'internal_error',
]);
export type RefusalCode = z.output<typeof refusalCodeSchema>;
