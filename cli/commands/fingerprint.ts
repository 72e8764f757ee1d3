import type { Command } from 'commander';

export function register(program: Command): void {
  program
    .command('fingerprint')
    .description("print the digest that groups a player's results")
    .argument('<profile>', 'a Player file, a provider/model name or a built-in policy')
    .option('--json', 'print the whole record: identity, capabilities after defaults, and fingerprint')
    .action(async (challenger: string, { json }: { json?: boolean }) => {
      const { playerRecord } = await import('../../match/profile/fingerprint.ts');
      const { profileOfChallenger } = await import('../../match/profile/read.ts');
      const record = playerRecord(await profileOfChallenger(challenger));
      console.log(json ? JSON.stringify(record, null, 2) : record.fingerprint);
    });
}
