import { type Command, Option } from 'commander';
import { POLICY_NAMES, policyNamed } from '../../match/profile/policies.ts';
import type { SeatClient } from '../../seat/client.ts';

interface Flags {
  policy?: string;
  profile?: string;
}

export function register(program: Command): void {
  program
    .command('drive')
    .description('play one role of a match until its seat is over')
    .addOption(new Option('--policy <name>', `a built-in policy: ${POLICY_NAMES.join(', ')}`).conflicts('profile'))
    .option('--profile <file>', 'a Player file, which names a model or a policy')
    .addHelpText(
      'after',
      `
Environment:
  MEERKAT_URL         the API, such as http://127.0.0.1:8080
  MEERKAT_TOKEN       the token of the seat, or of its expert
  MEERKAT_TOKEN_FILE  a file that holds the token, in place of MEERKAT_TOKEN
  MEERKAT_PROFILE     a Player document itself, read when neither option is given

It waits out a server's restart, and carries on from the present turn after its own.`,
    )
    .action(async (flags: Flags) => {
      const play = await (flags.policy === undefined ? profilePlayer(flags.profile) : policyPlayer(flags.policy));
      const { SeatClient } = await import('../../seat/client.ts');
      await play(SeatClient.fromEnv(process.env, { onTrouble: (message) => console.error(`meerkat: ${message}`) }));
    });
}

type Driver = (client: SeatClient) => Promise<void>;

async function policyPlayer(name: string): Promise<Driver> {
  const policy = policyNamed(name);
  if (!policy) throw new Error(`there is no policy ${JSON.stringify(name)}; choose from ${POLICY_NAMES.join(', ')}`);
  const { playWithPolicy } = await import('../../drivers/drive.ts');
  return (client) => playWithPolicy(client, policy);
}

async function profilePlayer(file: string | undefined): Promise<Driver> {
  const { givenProfile } = await import('../../match/profile/read.ts');
  const profile = await givenProfile(file);
  if (!profile) throw new Error('say who plays, with --policy NAME or --profile FILE');
  const { policy } = profile.spec;
  if (policy) {
    const { playerRecord } = await import('../../match/profile/fingerprint.ts');
    const { playWithPolicy } = await import('../../drivers/drive.ts');
    return (client) => playWithPolicy(client, policy, playerRecord(profile));
  }
  const { playWithModel } = await import('../../drivers/model/index.ts');
  return (client) => playWithModel(client, profile);
}
