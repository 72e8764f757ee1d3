import * as z from 'zod';
import { describeIssues } from '../lib/validation.ts';
import { matchIdSchema, matchSpecSchema, RULES_BEFORE_THEY_EXISTED } from './spec.ts';

/** The version of everything in a match directory. */
export const DIRECTORY_FORMAT = 2;

/** A match's spec, with where and how it began. Written once, before its first turn. */
const manifestSchema = z.object({
  format: z.int().min(1).max(DIRECTORY_FORMAT, 'this match was stored by a newer meerkat; upgrade to read it'),
  id: matchIdSchema,
  createdAt: z.iso.datetime(),
  meerkat: z.string(),
  engine: z.string(),
  interfaceVersion: z.int().default(1).describe('Of what its seats were told, as it began.'),
  ...matchSpecSchema.shape,
  settings: z.record(z.string(), z.string()).describe("The engine's settings, as sent."),
});
export type Manifest = z.output<typeof manifestSchema>;

/** Reads any format. */
export function parseManifest(json: string): Manifest {
  const parsed = manifestSchema.safeParse({ ...RULES_BEFORE_THEY_EXISTED, ...JSON.parse(json) });
  if (!parsed.success) throw new Error(describeIssues(parsed.error));
  return parsed.data;
}
