import type { MatchArchive, StoredMatch } from '../archive.ts';
import { type Leaderboard, leaderboardOf, voidsOf } from './leaderboard.ts';

const answersTo = ({ manifest: { experiment, trial } }: StoredMatch, word: string): boolean =>
  word === experiment || word === trial.suite.name || (word.length >= 6 && trial.suite.digest.startsWith(word));

/** A leaderboard for each suite digest, fitted again only when a match has ended. */
export class Leaderboards {
  private readonly archive: MatchArchive;
  private readonly fitted = new Map<string, { of: string; board: Leaderboard | undefined }>();

  constructor(archive: MatchArchive) {
    this.archive = archive;
  }

  /** The most recently played first. `word` keeps those of one experiment, suite name or start of a digest. */
  async list(word?: string): Promise<Leaderboard[]> {
    const all = await this.archive.matches();
    all.sort((a, b) => (a.manifest.createdAt < b.manifest.createdAt ? 1 : -1));
    return [...Map.groupBy(all, ({ manifest }) => manifest.trial.suite.digest)]
      .filter(([, matches]) => word === undefined || matches.some((match) => answersTo(match, word)))
      .flatMap(([digest, matches]) => this.fit(digest, matches) ?? []);
  }

  private fit(digest: string, matches: StoredMatch[]): Leaderboard | undefined {
    const of = [...matches.filter(({ scoreboard }) => scoreboard?.done), ...voidsOf(matches)]
      .map(({ manifest }) => manifest.id)
      .join();
    if (this.fitted.get(digest)?.of !== of) this.fitted.set(digest, { of, board: leaderboardOf(matches) });
    return this.fitted.get(digest)?.board;
  }
}
