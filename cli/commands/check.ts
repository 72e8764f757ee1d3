import type { Command } from 'commander';
import { dataOption } from '../options.ts';

interface Flags {
  json?: boolean;
  resultFile?: string;
  data?: string;
}

export function register(program: Command): void {
  program
    .command('check')
    .description('play one late turn with each model, and report what works and what a turn costs')
    .argument('[profile...]', 'Player files or provider/model names; by default the Player in MEERKAT_PROFILE')
    .option('--json', 'print the results as a JSON list')
    .option('--result-file <file>', 'keep the results of a paid check here, and print those in place of a new check')
    .addOption(dataOption().makeOptionMandatory(false))
    .action(async (challengers: string[], { json, resultFile, data }: Flags) => {
      const { givenProfile, profileOfChallenger } = await import('../../match/profile/read.ts');
      const { runChecks, summaryLine } = await import('../check-models.ts');
      const { rememberPlayers } = await import('../../match/profile/known-players.ts');
      const given = await Promise.all(
        challengers.length > 0 ? challengers.map(profileOfChallenger) : [givenProfile(undefined)],
      );
      const profiles = given.flatMap((profile) => profile ?? []);
      if (profiles.length === 0) throw new Error('name a Player file or provider/model to check');
      const results = await runChecks(profiles, resultFile);
      console.log(json ? JSON.stringify(results) : results.map(summaryLine).join('\n'));
      // For `plan`. A check in a pod has no data directory, and names no profile.
      if (data && challengers.length > 0) await rememberPlayers(data, profiles, results);
      if (results.some(({ problem }) => problem)) process.exitCode = 1;
    });
}
