import type { Command } from 'commander';
import { POLICY_NAMES } from '../../match/profile/policies.ts';
import { LIMITS } from '../../seat/limits.ts';
import { commaList, dataOption, wholeNumber } from '../options.ts';
import type { PlayFlags } from '../play/play.ts';

export function register(program: Command): void {
  program
    .command('play')
    .description('play one match on this machine, and print its standings')
    .option('--scenario <id>', 'arena (120 turns), arena-short (30 turns, the default) or one of your own')
    .option(
      '--challengers <a,b,…>',
      'who plays each seat; the engine plays the rest (default: six scripted)',
      commaList,
    )
    .option('--seed <n>', 'the world; by default a new one', wholeNumber(1, 2 ** 31 - 1))
    .option('--turns <n>', "the turn limit, in place of the scenario's", wholeNumber(1, LIMITS.turns))
    .option(
      '--turn-mode <mode>',
      'sealed (the default): moves take effect when the turn closes; live: at once',
      (mode) => mode.toLowerCase(),
    )
    .option('--resume <match>', "start from a stored match's latest save")
    .option('--from-turn <n>', 'with --resume, start from this turn', wholeNumber(1, LIMITS.turns))
    .option('--no-check', 'seat the models without the practice turn of "meerkat check"')
    .option('--no-render', 'make no recap or videos')
    .option('--json', 'print the final scoreboard alone, as JSON')
    .addOption(dataOption())
    .addHelpText(
      'after',
      `
A challenger is a built-in policy (${POLICY_NAMES.join(', ')}), ai-anchor, a profile file, or provider/model.

Examples:
  meerkat play --seed 7 --challengers scripted,random,ai-anchor
  meerkat play --scenario arena --challengers openrouter/openai/gpt-5,sol.yaml,scripted`,
    )
    .action(async (flags: PlayFlags) => (await import('../play/play.ts')).play(flags));
}
