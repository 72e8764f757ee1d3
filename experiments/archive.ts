import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { ifPresent } from '../lib/files.ts';
import { MatchDirectory } from '../match/directory.ts';
import type { Manifest } from '../match/manifest.ts';
import type { Scoreboard } from '../match/scoreboard.ts';
import { matchIdSchema } from '../match/spec.ts';
import type { Trial } from '../match/trial.ts';
import type { PlayerRecord } from '../seat/report.ts';

/** A match that an experiment started, as its directory has it. */
export interface StoredMatch {
  manifest: Manifest & { experiment: string; trial: Trial };
  scoreboard: Scoreboard | undefined;
}

const OPEN_AT_ONCE = 64;

/** Reads the experiments' matches from a data directory, and remembers what can no longer change. */
export class MatchArchive {
  readonly dataDirectory: string;
  /** Null for a match of no experiment. */
  private readonly known = new Map<string, StoredMatch | null>();

  constructor(dataDirectory: string) {
    this.dataDirectory = dataDirectory;
  }

  /** In order of id. */
  async matches(): Promise<StoredMatch[]> {
    const ids = ((await ifPresent(readdir(join(this.dataDirectory, 'matches')))) ?? []).sort();
    const unsettled = ids.filter((id) => this.known.get(id) !== null && !this.known.get(id)?.scoreboard?.done);
    for (let start = 0; start < unsettled.length; start += OPEN_AT_ONCE) {
      await Promise.all(unsettled.slice(start, start + OPEN_AT_ONCE).map((id) => this.read(id)));
    }
    return ids.flatMap((id) => this.known.get(id) ?? []);
  }

  private async read(id: string): Promise<void> {
    if (!matchIdSchema.safeParse(id).success) return;
    const directory = MatchDirectory.of(this.dataDirectory, id);
    const manifest = this.known.get(id)?.manifest ?? (await directory.manifest());
    if (!manifest) return;
    const { experiment, trial, resumedFrom } = manifest;
    // A copy of a match under another name is not a second result.
    const belongs = experiment && trial && !resumedFrom && manifest.id === id;
    this.known.set(
      id,
      belongs ? { manifest: { ...manifest, experiment, trial }, scoreboard: await directory.scoreboard() } : null,
    );
  }
}

/** Each participant of some matches, once, in a fixed order. */
export function participants(matches: readonly StoredMatch[]): PlayerRecord[] {
  const seated = matches.flatMap(({ manifest }) =>
    manifest.seats.flatMap(({ players = {} }) => Object.values(players)),
  );
  return [...new Map(seated.map((player) => [player.fingerprint, player])).values()];
}
