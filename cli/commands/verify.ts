import type { Command } from 'commander';

export function register(program: Command): void {
  program
    .command('verify')
    .description('Replay a match, or every match of a bundle, and exit 0 only if that yields the recorded result.')
    .argument('<dir>', 'a match directory (DATA/matches/ID), or a bundle from "meerkat export"')
    .action(async (root: string) => {
      const { verifyMatch } = await import('../../engine-image/barrier/verify.ts');
      const { isBundle, verifyBundle } = await import('../../experiments/bundle/verify.ts');
      console.log(isBundle(root) ? await verifyBundle(root, verifyMatch) : await verifyMatch(root));
    });
}
