import * as z from 'zod';
import { parseOrRefuse } from './validation.ts';

/** A number from the environment; undefined where it is not set. */
export function numberSetting(name: string, schema: z.ZodNumber): number | undefined {
  const text = process.env[name];
  return text ? parseOrRefuse(z.coerce.number().pipe(schema), text, `${name}=${text}`) : undefined;
}
