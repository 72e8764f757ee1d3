import * as z from 'zod';
import { type Fields, withFields } from '../../match/formats/fields.ts';
import { playerRecordSchema } from '../../seat/report.ts';
import { storedSuiteSchema } from '../planning/suite.ts';
import { experimentSpecSchema } from '../schema.ts';

export const BUNDLE_FILE = 'bundle.json';
export const BUNDLE_FORMAT = 2;

const FORMAT_1: Fields = {
  board: 'suite experiments matches voided seeds reference notes entries',
  'board.suite': 'name revision digest',
  'board.entries':
    'id label players rating interval seeds beatsNext strongerThanNext withoutDnf matches winRate meanScore dnfRate illegalShare delegatedShare costUsd outages results',
  'board.entries.withoutDnf': 'rating interval seeds',
  'board.entries.results': 'match seat rank',
};

/** The leaderboard's fields in each format. Add a format; never edit a released one. */
export const BUNDLE_FIELDS: Record<number, Fields> = {
  1: FORMAT_1,
  2: withFields(FORMAT_1, {
    board: 'id measured unfinished pairs',
    'board.entries': 'costIsPartial lostTurns displayName outside group place placeInterval margin style',
    'board.pairs': 'a b chances record rating margin stronger',
  }),
};

/** `bundle.json`. Beside it, `matches/` is laid out as in a data directory. */
export const bundleSchema = z.object({
  format: z.int().min(1).max(BUNDLE_FORMAT, 'this bundle was written by a newer meerkat; upgrade to read it'),
  meerkat: z.string(),
  experiment: z.string(),
  suite: storedSuiteSchema,
  suiteDigest: z.string(),
  partial: z.boolean().default(false).describe('The suite has more seeds than those listed here.'),
  reference: experimentSpecSchema.shape.reference,
  roster: experimentSpecSchema.shape.roster,
  anchors: experimentSpecSchema.shape.anchors,
  players: z.array(playerRecordSchema),
  leaderboard: z.unknown(),
});
export type Bundle = z.output<typeof bundleSchema>;
