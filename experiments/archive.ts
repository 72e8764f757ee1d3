import { inBatches } from '../lib/batches.ts';
import { compareText } from '../lib/names.ts';
import { warnOfDamage } from '../match/damage.ts';
import { MatchDirectory } from '../match/directory.ts';
import type { Manifest } from '../match/manifest.ts';
import type { Modality } from '../match/profile/schema.ts';
import type { Scoreboard } from '../match/scoreboard.ts';
import { MatchStore } from '../match/store.ts';
import type { Trial } from '../match/trial.ts';
import type { PlayerRecord } from '../seat/report.ts';
import { conditionsDigest, conditionsOfMatch } from './conditions.ts';
import { readRecords } from './record.ts';

/** A match that an experiment started, as its directory has it. */
export interface StoredMatch {
  manifest: Manifest & { experiment: string; trial: Trial };
  scoreboard: Scoreboard | undefined;
  /** The digest of the conditions that it was played under. */
  conditions: string;
}

interface ArchiveOptions {
  /** Without it, nothing is written. */
  rebuilds?: boolean;
  /** Of matches that do not store their suite's. By default they come from their experiment's record. */
  modalities?: Modality[];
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
  private readonly options: ArchiveOptions;

  constructor(dataDirectory: string, options: ArchiveOptions = {}) {
    this.dataDirectory = dataDirectory;
    this.options = options;
    this.store = new MatchStore(dataDirectory, (manifest) => {
      if (!isTrial(manifest)) return {};
      const { modalities, digest } = manifest.trial.suite;
      return { match: { manifest, scoreboard: undefined, conditions: modalities ? digest : '' } };
    });
  }

  /** In order of id. */
  async matches(): Promise<StoredMatch[]> {
    const matches = (await this.store.list()).flatMap(({ match }) => match ?? []);
    await this.findConditions(matches.filter(({ conditions }) => !conditions));
    const damaged = new Map(this.store.damaged);
    const unsettled = matches.filter(({ scoreboard }) => !scoreboard?.done);
    await inBatches(unsettled, OPEN_AT_ONCE, async (match) => {
      const { id } = match.manifest;
      try {
        match.scoreboard = await MatchDirectory.of(this.dataDirectory, id, this.options).scoreboard();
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

  /** A match of format 1 does not store the digest of its conditions. */
  private async findConditions(older: StoredMatch[]): Promise<void> {
    const records = older.length > 0 ? await readRecords(this.dataDirectory) : [];
    for (const match of older) {
      const suite = records.find(({ name }) => name === match.manifest.experiment)?.planned?.suite;
      match.conditions = conditionsDigest(conditionsOfMatch(match.manifest, (suite ?? this.options).modalities));
    }
  }
}

export const oldestFirst = (a: StoredMatch, b: StoredMatch): number =>
  compareText(a.manifest.createdAt, b.manifest.createdAt) || compareText(a.manifest.id, b.manifest.id);

/** Each participant of some matches, once, in a fixed order. */
export function participants(matches: readonly StoredMatch[]): PlayerRecord[] {
  const seated = matches.flatMap(({ manifest }) =>
    manifest.seats.flatMap(({ players = {} }) => Object.values(players)),
  );
  return [...new Map(seated.map((player) => [`${player.fingerprint} ${player.name}`, player])).values()];
}
