import type { Command } from 'commander';
import { POLICY_NAMES, policyNamed } from '../../core/policies.ts';

export function register(program: Command): void {
  program
    .command('drive')
    .description('play one role of a match until its seat is over')
    .option('--policy <name>', `a built-in policy: ${POLICY_NAMES.join(', ')}`)
    .addHelpText(
      'after',
      `
Environment:
  MEERKAT_URL         the API, such as http://127.0.0.1:8080
  MEERKAT_TOKEN       the token of the seat, or of its expert
  MEERKAT_TOKEN_FILE  a file that holds the token, in place of MEERKAT_TOKEN`,
    )
    .action(async (flags: { policy?: string }) => {
      const policy = policyNamed(flags.policy ?? '');
      if (!policy) throw new Error(`--policy must be one of ${POLICY_NAMES.join(', ')}`);
      const { SeatClient } = await import('../../drivers/seat-client.ts');
      const { playWithPolicy } = await import('../../drivers/drive.ts');
      const onTrouble = (message: string): void => console.error(`meerkat: ${message}`);
      await playWithPolicy(SeatClient.fromEnv(process.env, { onTrouble }), policy);
    });
}
