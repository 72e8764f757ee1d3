import { join } from 'node:path';
import type { Command } from 'commander';
import { counted } from '../../lib/counted.ts';
import { dataOption, folder } from '../options.ts';

async function site(
  experiment: string | undefined,
  flags: { data: string; out: string; transcripts?: boolean },
): Promise<void> {
  const { writeSite } = await import('../../pages/site/index.ts');
  const { wasDeletedHere } = await import('../../local/records.ts');
  const { showProgress } = await import('../terminal.ts');
  const { data: dataDirectory, out, transcripts = false } = flags;
  const { published, withheld } = await writeSite({
    dataDirectory,
    out,
    experiment,
    transcripts,
    isDeleted: (id) => wasDeletedHere(dataDirectory, id),
    onMatch: (done, all) => showProgress(`${done} of ${all} matches written`),
  }).finally(showProgress);
  console.log(`wrote ${counted(published, 'match', 'matches')}; open ${join(out, 'index.html')}`);
  if (withheld > 0) console.log(`${withheld} more show only their scoreboards, because their worlds are still in play`);
}

export function register(program: Command): void {
  program
    .command('site')
    .description('write the leaderboards and matches as static pages, which work from disk or on any web server')
    .argument('[experiment]', "only this experiment's")
    .requiredOption('--out <dir>', 'a new folder', folder)
    .option('--transcripts', 'include what the models saw and thought')
    .addOption(dataOption())
    .action(site);
}
