import * as z from 'zod';
import { playerRecordSchema } from '../../seat/report.ts';
import { resolvedSuiteSchema } from '../planning/suite.ts';
import { experimentSpecSchema } from '../schema.ts';

export const BUNDLE_FILE = 'bundle.json';
export const BUNDLE_FORMAT = 1;

/** `bundle.json`. Beside it, `matches/` is laid out as in a data directory. */
export const bundleSchema = z.object({
  format: z.literal(BUNDLE_FORMAT, 'this bundle was written by a newer meerkat; upgrade to read it'),
  meerkat: z.string(),
  experiment: z.string(),
  suite: resolvedSuiteSchema,
  suiteDigest: z.string(),
  roster: experimentSpecSchema.shape.roster,
  anchors: experimentSpecSchema.shape.anchors,
  players: z.array(playerRecordSchema),
  leaderboard: z.unknown(),
});
export type Bundle = z.output<typeof bundleSchema>;
