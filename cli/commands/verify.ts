import type { Command } from 'commander';
import { folder } from '../options.ts';

export function register(program: Command): void {
  program
    .command('verify')
    .description('replay a match, or every match of a bundle, and exit 0 only if that yields the recorded result')
    .argument('<dir>', 'a match directory (DATA/matches/ID), or a bundle from "meerkat export"', folder)
    .action(async (root: string) => {
      const { verifyMatch } = await import('../../engine-image/barrier/verify.ts');
      const { isBundle, verifyBundle } = await import('../../experiments/bundle/verify.ts');
      console.log(isBundle(root) ? await verifyBundle(root, verifyMatch) : await verifyMatch(root));
    });

  program
    .command('repair')
    .summary("write a match's lost or damaged files again, from its journal")
    .description(
      'Replay a match, and write again each file that follows from its journal and cannot be read. meerkat does this by itself when it meets one.',
    )
    .argument('<match-dir>', 'the directory of one match, DATA/matches/ID', folder)
    .action(async (root: string) => {
      const { repairMatch } = await import('../../engine-image/barrier/repair.ts');
      const rebuilt = await repairMatch(root);
      console.log(rebuilt.map((path) => `rebuilt ${path}`).join('\n') || 'nothing was damaged');
    });
}
