import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { POLICY_NAMES } from '../../core/policies.ts';
import { experimentDocument, playerDocument, writeDocuments } from '../experiments/fixtures.ts';
import { timed } from '../experiments/timed.ts';
import { scratchDirectory } from '../support/server.ts';

async function matchesAMinute(parallelism) {
  const folder = await scratchDirectory();
  const experiment = experimentDocument({ suite: { seeds: [11, 12, 13] }, roster: POLICY_NAMES, parallelism });
  const file = await writeDocuments(folder, [
    experiment,
    ...POLICY_NAMES.map((policy) => playerDocument(policy, { policy })),
  ]);
  const { seconds, output } = await timed(['run', file, '--json', '--no-render', '--data', join(folder, 'data')]);
  await rm(folder, { recursive: true });
  return (60 * output.status.finished) / seconds;
}

export default async () => {
  const [serial, parallel] = [await matchesAMinute(1), await matchesAMinute(3)];
  return [
    { name: 'experiment of 18 matches, one after another', value: serial, unit: 'matches/min' },
    { name: 'experiment of 18 matches, three at once', value: parallel, unit: 'matches/min' },
    {
      name: 'experiment throughput, three at once over one after another',
      value: parallel / serial,
      unit: 'x',
      target: { atLeast: 1.5 },
    },
  ];
};
