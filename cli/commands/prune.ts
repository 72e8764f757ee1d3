import type { Command } from 'commander';
import { counted } from '../../lib/counted.ts';
import { dataOption, wholeNumber } from '../options.ts';

export function register(program: Command): void {
  program
    .command('prune')
    .summary('delete old frames and videos, which can be rendered again')
    .description(
      'Delete the frames and videos of matches that were rendered long ago. Journals, saves, transcripts and recaps ' +
        'stay. A video comes back when it is next asked for, or with "meerkat render".',
    )
    .requiredOption('--days <n>', 'keep those rendered in this many days', wholeNumber(0, 36500))
    .addOption(dataOption())
    .action(async ({ days, data }: { days: number; data: string }) => {
      const { pruneVideos } = await import('../../match/retention.ts');
      const { matches, bytes } = await pruneVideos(data, days);
      console.log(`freed ${(bytes / 2 ** 20).toFixed(1)} MB in ${counted(matches, 'match', 'matches')}`);
    });
}
