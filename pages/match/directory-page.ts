import writeFileAtomic from 'write-file-atomic';
import type { MatchDirectory } from '../../match/directory.ts';
import type { Manifest } from '../../match/manifest.ts';
import type { Recap } from '../../match/recap/format.ts';
import { pagePath } from '../../match/recap/media.ts';
import type { Scoreboard } from '../../match/scoreboard.ts';
import { copyAssets } from '../assets.ts';
import { pageHtml } from '../layout.tsx';
import { Links } from '../links.ts';
import { storedSummary } from '../summary.ts';
import { matchPage } from './index.tsx';

/** Writes the page that a match's directory keeps, which needs no server. */
export async function writeDirectoryPage(
  directory: MatchDirectory,
  manifest: Manifest,
  recap: Recap,
  scoreboard: Scoreboard,
  hasVideos: boolean,
): Promise<void> {
  const page = matchPage({
    summary: storedSummary(manifest, scoreboard),
    recap,
    videos: hasVideos ? 'rendered' : 'pending',
  });
  await copyAssets(directory.root);
  await writeFileAtomic(pagePath(directory), pageHtml(page, new Links('directory')));
}
