import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { POLICY_NAMES } from '../../core/policies.ts';
import { experimentDocument, playerDocument, writeDocuments } from '../experiments/fixtures.ts';
import { scratchDirectory } from '../support/server.ts';
import { timedCommand } from './measure.ts';

// A short match's processes fill most of two cores by themselves. In an arena, the engine's one thread sets the pace.
const SUITES = {
  '18 of arena-short': { seeds: [11, 12, 13] },
  '6 of arena, 60 turns': { scenario: 'arena', turns: 60, seeds: [11] },
};

async function matchesAMinute(suite, parallelism) {
  const folder = await scratchDirectory();
  const file = await writeDocuments(folder, [
    experimentDocument({ suite, roster: POLICY_NAMES, parallelism }),
    ...POLICY_NAMES.map((policy) => playerDocument(policy, { policy })),
  ]);
  const { seconds, output } = await timedCommand([
    'run',
    file,
    '--json',
    '--no-render',
    '--data',
    join(folder, 'data'),
  ]);
  await rm(folder, { recursive: true });
  return (60 * output.status.finished) / seconds;
}

export default async () => {
  const figures = [];
  for (const [name, suite] of Object.entries(SUITES)) {
    const [serial, parallel] = [await matchesAMinute(suite, 1), await matchesAMinute(suite, 3)];
    figures.push(
      { name: `${name}, one after another`, value: serial, unit: 'matches/min' },
      { name: '  three at once', value: parallel, unit: 'matches/min' },
      { name: '  against one after another', value: parallel / serial, unit: 'x', target: { atLeast: 1.5 } },
    );
  }
  return figures;
};
