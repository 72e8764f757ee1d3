import { type Command, InvalidArgumentError, Option } from 'commander';
import { dataOption, folder, wholeNumber } from '../options.ts';

const FILES = 'an Experiment and its Players, as YAML or JSON';
const experimentOption = (): Option => new Option('--experiment <name>', 'which one, if the files hold several');

function ratingGap(text: string): number {
  if (Number(text) >= 0.01 && Number(text) <= 100) return Number(text);
  throw new InvalidArgumentError('Give a number from 0.01 to 100, such as 0.5.');
}

export function register(program: Command): void {
  program
    .command('plan')
    .description("show an experiment's new matches, and their cost and time, spending nothing")
    .argument('<files...>', FILES)
    .option('--gap <rating>', 'say how many seeds show a gap of this size', ratingGap, 0.5)
    .option('--json', 'print the whole plan as JSON')
    .addOption(dataOption())
    .addOption(experimentOption())
    .action(async (files, flags) => (await import('../experiments/plan.ts')).plan(files, flags));

  program
    .command('run')
    .description('play an experiment on this machine and print its ratings; run again, it continues')
    .argument('<files...>', FILES)
    .option('--port <n>', 'for pages and outside player services; 0 takes a free one', wholeNumber(0, 65535), 0)
    .option('--host <address>', 'the address to listen on', '127.0.0.1')
    .option('--no-render', 'leave matches without videos until "meerkat render"')
    .option('--yes', 'accept an edit after which paid matches must be played again')
    .option('--json', 'print the status and the leaderboard as JSON')
    .addOption(experimentOption())
    .addOption(dataOption())
    .addHelpText('after', '\nIt exits 0 only when every planned match has a result.')
    .action(async (files, flags) => (await import('../experiments/run.ts')).run(files, flags));

  program
    .command('player')
    .description('offer a player to experiments, and play the roles that it is given')
    .option('--profile <file>', 'a Player file')
    .option('--services <n>', 'how many roles to play at once', wholeNumber(1, 256), 1)
    .option('--direct', 'inside a cluster, send drivers straight to their match and not through the API')
    .option('--result-file <file>', "keep the model's check here, so that a restart does not pay for another")
    .addHelpText(
      'after',
      `
Environment:
  MEERKAT_URL         the API, such as http://127.0.0.1:8080
  MEERKAT_TOKEN       the player's credential, from: meerkat token --name YOU --groups player:NAME
  MEERKAT_TOKEN_FILE  a file that holds it, read again for each heartbeat
  MEERKAT_PROFILE     a Player document itself, in place of --profile`,
    )
    .action(async (flags) => (await import('../experiments/player.ts')).player(flags));

  program
    .command('ratings')
    .description('print the leaderboard of each suite that has results')
    .argument('[suite]', "only this suite, by its name or the start of its digest, or an experiment's")
    .addOption(new Option('--json', 'print JSON').conflicts('csv'))
    .option('--csv', 'print CSV')
    .option('--reference <entry>', 'the entry whose rating is 0')
    .addOption(dataOption())
    .action(async (suite, flags) => (await import('../experiments/ratings.ts')).ratings(suite, flags));

  program
    .command('compare')
    .description('print the difference between two entries, paired by seed')
    .argument('<a>', 'as the leaderboard names it; NAME@SUITE takes it from that suite or experiment')
    .argument('<b>', 'likewise')
    .option('--suite <name>', 'the suite of both')
    .option('--json', 'print JSON')
    .addOption(dataOption())
    .action(async (a, b, flags) => (await import('../experiments/compare.ts')).compare(a, b, flags));

  program
    .command('fork')
    .description('play a stored position again with one seat changed, and compare it with the original players')
    .argument('<match>', 'its id')
    .requiredOption('--turn <n>', 'the turn to play on from', wholeNumber(1, 9999))
    .requiredOption('--seat <n>', 'the seat to change, from 0', wholeNumber(0, 5))
    .requiredOption('--with <challenger>', 'a built-in policy, a Player file, provider/model or ai-anchor')
    .option('--repeats <k>', 'matches with the change, and as many without', wholeNumber(1, 100), 3)
    .option('--parallelism <n>', 'matches at once', wholeNumber(1, 256), 2)
    .option('--players <files...>', 'Players of the other seats that have not played from this data directory')
    .option('--json', 'print JSON')
    .addOption(dataOption())
    .action(async (match, flags) => (await import('../experiments/fork.ts')).fork(match, flags));

  program
    .command('tables')
    .description('write matches, seats, turns, actions, model calls, messages and treaties as tables')
    .argument('[experiment]', "only this one's matches")
    .requiredOption('--out <dir>', 'where the files go', folder)
    .option('--csv', 'write CSV in place of Parquet')
    .addOption(dataOption())
    .action(async (experiment, flags) => (await import('../experiments/tables.ts')).tables(experiment, flags));

  program
    .command('rater', { hidden: true })
    .description('fit leaderboards for the API that starts it')
    .addOption(dataOption())
    .action(async ({ data }) => (await import('../../api/experiments/rater.ts')).answerRatingQuestions(data));

  program
    .command('export')
    .description(`write an experiment's finished seeds as a bundle that "meerkat verify" checks anywhere`)
    .argument('<experiment>', 'its name')
    .option('--out <dir>', 'a new folder (default: EXPERIMENT-bundle)', folder)
    .addOption(dataOption())
    .action(async (name: string, { data, out = `${name}-bundle` }: { data: string; out?: string }) => {
      const { exportBundle } = await import('../../experiments/bundle/export.ts');
      console.log(await exportBundle(data, name, out));
    });

  program
    .command('seeds')
    .description("draw private seeds with one continent and comparable starts, and print them as a suite's line")
    .option('--scenario <id>', 'the scenario that they are for', 'arena')
    .option('--count <n>', 'how many', wholeNumber(1, 1000), 20)
    .action(async (flags) => (await import('../experiments/seeds.ts')).seeds(flags));
}
