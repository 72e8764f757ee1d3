import type { Command } from 'commander';
import { folder } from '../options.ts';

async function render(path: string): Promise<void> {
  const { MatchDirectory } = await import('../../match/directory.ts');
  const { pagePath } = await import('../../match/recap/media.ts');
  const { renderMatch, yieldToMatches } = await import('../../render/render.ts');
  const { writeDirectoryPage } = await import('../../pages/match/directory-page.ts');

  const directory = new MatchDirectory(path, { rebuilds: true });
  const manifest = await directory.manifest();
  if (!manifest) {
    throw new Error(`${path} holds no match.json; name one match's directory, DATA/matches/ID`);
  }
  await yieldToMatches();
  await renderMatch(directory, manifest, (...page) => writeDirectoryPage(directory, manifest, ...page));
  console.log(pagePath(directory));
}

export function register(program: Command): void {
  program
    .command('render')
    .summary("write a match's recap, page and videos")
    .description(
      "Write a match's recap.json, index.html, videos and frames from its directory, and print the page's path. " +
        'This happens by itself when a match ends or is deleted; running it again replaces them.',
    )
    .argument('<match-dir>', 'the directory of one match, DATA/matches/ID', folder)
    .action(render);
}
