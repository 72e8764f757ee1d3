import { rm } from 'node:fs/promises';
import { experimentDocument, numbered, writeDocuments } from '../experiments/fixtures.ts';
import { scratchDirectory } from '../support/server.ts';
import { timedCommand } from './measure.ts';

export default async () => {
  const folder = await scratchDirectory();
  const suite = { scenario: 'arena', pairing: 'pairwise', seeds: numbered(20) };
  const file = await writeDocuments(folder, [experimentDocument({ suite, roster: numbered(30, 'player') })]);
  const { seconds, output } = await timedCommand(['plan', file, '--json']);
  await rm(folder, { recursive: true });
  const name = `meerkat plan: 30 players pairwise, 20 seeds, ${output.matches.length} matches`;
  return [{ name, value: seconds, unit: 's', target: { atMost: 2 } }];
};
