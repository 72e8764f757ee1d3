import { inBatches } from '../lib/batches.ts';
import { compareText } from '../lib/names.ts';
import { warnOfDamage } from '../match/damage.ts';
import { MatchDirectory } from '../match/directory.ts';
import type { Manifest } from '../match/manifest.ts';
import type { Scoreboard } from '../match/scoreboard.ts';
import { MatchStore } from '../match/store.ts';
import type { Trial } from '../match/trial.ts';
import type { PlayerRecord } from '../seat/report.ts';

/** A match that an experiment started, as its directory has it. */
export interface StoredMatch {
  manifest: Manifest & { experiment: string; trial: Trial };
  scoreboard: Scoreboard | undefined;
}

const OPEN_AT_ONCE = 64;

const isTrial = (manifest: Manifest): manifest is StoredMatch['manifest'] =>
  !!manifest.experiment && !!manifest.trial && !manifest.resumedFrom;

/** The experiments' matches in a data directory, with their scoreboards. One that is done is read once. */
export class MatchArchive {
  readonly dataDirectory: string;
  /** By id, why a match was left out of the latest list. */
  damaged: ReadonlyMap<string, string> = new Map();
  private readonly store: MatchStore<{ match?: StoredMatch }>;
  private readonly rebuilds: boolean;

  /** Without `rebuilds`, nothing is written. */
  constructor(dataDirectory: string, { rebuilds = true } = {}) {
    this.dataDirectory = dataDirectory;
    this.rebuilds = rebuilds;
    this.store = new MatchStore(dataDirectory, (manifest) =>
      isTrial(manifest) ? { match: { manifest, scoreboard: undefined } } : {},
    );
  }

  /** In order of id. */
  async matches(): Promise<StoredMatch[]> {
    const matches = (await this.store.list()).flatMap(({ match }) => match ?? []);
    const damaged = new Map(this.store.damaged);
    const unsettled = matches.filter(({ scoreboard }) => !scoreboard?.done);
    await inBatches(unsettled, OPEN_AT_ONCE, async (match) => {
      const { id } = match.manifest;
      try {
        match.scoreboard = await MatchDirectory.of(this.dataDirectory, id, { rebuilds: this.rebuilds }).scoreboard();
      } catch (error) {
        damaged.set(id, (error as Error).message);
        warnOfDamage(`${(error as Error).message}, so its match is left out`);
      }
    });
    this.damaged = damaged;
    return matches
      .filter(({ manifest }) => !damaged.has(manifest.id))
      .map((match) => ({ ...match }))
      .sort((a, b) => compareText(a.manifest.id, b.manifest.id));
  }
}

/** Each participant of some matches, once, in a fixed order. */
export function participants(matches: readonly StoredMatch[]): PlayerRecord[] {
  const seated = matches.flatMap(({ manifest }) =>
    manifest.seats.flatMap(({ players = {} }) => Object.values(players)),
  );
  return [...new Map(seated.map((player) => [player.fingerprint, player])).values()];
}
