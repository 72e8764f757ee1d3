import * as z from 'zod';
import { parseOrRefuse } from '../lib/validation.ts';
import { DEFAULT_DEADLINE_SECONDS, deadlineSchema } from './order.ts';

function numberSetting(name: string, schema: z.ZodNumber, otherwise: number): number {
  const text = process.env[name];
  return text ? parseOrRefuse(z.coerce.number().pipe(schema), text, `${name}=${text}`) : otherwise;
}

/** For a match that names no deadline of its own. */
export const turnDeadlineSeconds = (): number =>
  numberSetting('TURN_DEADLINE_SECONDS', deadlineSchema, DEFAULT_DEADLINE_SECONDS);

export const maxLiveMatches = (otherwise: number): number =>
  numberSetting('MEERKAT_MAX_LIVE_MATCHES', z.int().min(1), otherwise);
