import { type Command, Option } from 'commander';
import { PURPOSES, type Purpose } from '../../local/setup/packages.ts';

export function register(program: Command): void {
  program
    .command('setup')
    .description('install the system packages that are missing (with apt, as root or through sudo)')
    .addOption(
      new Option(
        '--for <purpose>',
        'play: Freeciv, ffmpeg, fonts; experiments: Redis too; tests: Chromium, llama.cpp and more',
      )
        .choices(PURPOSES)
        .default('experiments'),
    )
    .action(async (flags: { for: Purpose }) => {
      const { installMissing } = await import('../../local/setup/install.ts');
      const { engineVersion } = await import('../../engine-image/freeciv/process.ts');
      await installMissing(flags.for);
      if (flags.for === 'tests') (await import('../../local/setup/llama-server.ts')).installLlamaServer();
      console.error(`meerkat: ready, with Freeciv ${await engineVersion()} and Node ${process.versions.node}`);
    });
}
