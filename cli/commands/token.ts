import type { Command } from 'commander';
import { commaList, dataOption, wholeNumber } from '../options.ts';

interface Flags {
  name?: string;
  groups: string[];
  days: number;
  data: string;
}

export function register(program: Command): void {
  const token = program
    .command('token')
    .description('print a harness token of the built-in issuer')
    .option('--name <name>', 'who holds it, as the log will say')
    .option('--groups <a,b>', 'its groups', commaList, ['harness'])
    .option('--days <n>', 'how long it is valid', wholeNumber(1, 3650), 90)
    .addOption(dataOption())
    .configureHelp({ showGlobalOptions: true })
    .action(async ({ name, groups, days, data }: Flags) => {
      if (!name?.trim()) throw new Error('say who holds the token: meerkat token --name NAME');
      const { loadKey } = await import('../../lib/tokens/keys.ts');
      const { mintHarnessToken } = await import('../../lib/tokens/harness-token.ts');
      console.log(await mintHarnessToken(await loadKey(data, 'issuer'), { name: name.trim(), groups, days }));
    });

  token
    .command('revoke')
    .description('void a harness token at once, on every server that uses this data directory')
    .argument('<token>', 'the token, or - to read it from standard input')
    .action(async (given: string) => {
      const { text } = await import('node:stream/consumers');
      const { revoke } = await import('../../lib/tokens/revocations.ts');
      const holder = await revoke(token.opts<Flags>().data, (given === '-' ? await text(process.stdin) : given).trim());
      console.log(`revoked the token of ${holder}`);
    });
}
