import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { experimentSpecSchema } from '../../experiments/schema.ts';
import { fingerprint } from '../../match/profile/fingerprint.ts';
import { parsePlayer } from '../../operator/credentials.ts';
import { matchResourceSchema, matchStatusSchema } from '../../operator/resources/match.ts';

const stored = readFileSync(new URL('v1alpha1.yaml', import.meta.url), 'utf8');
const [player, experiment, match] = parseAllDocuments(stored).map((document) => document.toJS());

test('a stored Player keeps its fingerprint', () => {
  expect(fingerprint(parsePlayer(player).data)).toBe(player.status.fingerprint);
});

test('a stored Experiment and a stored live Match lose no field', () => {
  expect(experimentSpecSchema.parse(experiment.spec)).toMatchObject(experiment.spec);
  expect(matchResourceSchema.parse(match.spec)).toMatchObject(match.spec);
  expect(matchStatusSchema.parse(match.status)).toMatchObject(match.status);
});
