import { Refusal } from '../../lib/refusal.ts';
import { type MatchArchive, oldestFirst, type StoredMatch } from '../archive.ts';
import { conditionsDigestOf } from '../conditions.ts';
import { voidsOf } from '../outcome.ts';
import { honestlyNamed, suiteDigest } from '../planning/suite.ts';
import { type ExperimentRecord, isUnfinished, readRecords, secretSeeds } from '../record.ts';
import { type BoardSettings, type Leaderboard, labelled, leaderboardOf } from './leaderboard.ts';

export interface BoardQuery {
  /** An experiment, a suite's name, or the start of a suite's digest or a leaderboard's id. */
  word?: string | undefined;
  /** The label of the entry whose rating is to be 0. */
  reference?: string | undefined;
  /** The asker may learn nothing of secret seeds, and may not test a guess at them either. */
  isPublic?: boolean | undefined;
}

/** All that was played or is planned under one set of conditions. */
export interface Study {
  id: string;
  /** Oldest first. */
  matches: StoredMatch[];
  names: string[];
  digests: string[];
  settings: BoardSettings;
}

const SHORTEST_DIGEST = 6;

function studyOf(id: string, matches: StoredMatch[], records: ExperimentRecord[], secret: ReadonlySet<number>): Study {
  const suites = records.flatMap(({ name, planned }) => {
    if (!planned) return [];
    const suite = honestlyNamed(planned.suite);
    const digest = suite.seeds.some((seed) => secret.has(seed)) ? id : suiteDigest(suite);
    return { experiment: name, ...suite, digest, reference: planned.spec.reference };
  });
  const first = suites.find(({ experiment }) => experiment === matches[0]?.manifest.experiment);
  return {
    id,
    matches,
    names: [
      ...matches.flatMap(({ manifest }) => [manifest.experiment, manifest.trial.suite.name]),
      ...suites.flatMap(({ experiment, name }) => [experiment, name]),
    ],
    digests: [id, ...suites.map(({ digest }) => digest)],
    settings: {
      suite: first && { name: first.name, revision: first.revision, digest: first.digest },
      modalities: suites[0]?.modalities,
      unfinished: records.some(isUnfinished),
      reference: first?.reference ?? suites.find(({ reference }) => reference)?.reference,
    },
  };
}

/** The most recently played first. Throws a Refusal for a word that names none. */
export async function findStudies(archive: MatchArchive, { word, isPublic }: BoardQuery = {}): Promise<Study[]> {
  const matches = (await archive.matches()).sort(oldestFirst).reverse();
  const records = await readRecords(archive.dataDirectory);
  const played = Map.groupBy(matches, ({ conditions }) => conditions);
  const planned = Map.groupBy(records, ({ planned }) => planned && conditionsDigestOf(planned.suite));
  const secret = isPublic ? secretSeeds(records) : new Set<number>();
  const all = [...new Set([...played.keys(), ...planned.keys()])].flatMap((id) =>
    id ? studyOf(id, played.get(id)?.reverse() ?? [], planned.get(id) ?? [], secret) : [],
  );
  if (word === undefined) return all;
  const found = all.filter(
    ({ names, digests }) =>
      names.includes(word) || (word.length >= SHORTEST_DIGEST && digests.some((digest) => digest.startsWith(word))),
  );
  if (found.length > 0) return found;
  const known = [...new Set(all.flatMap(({ names }) => names))].slice(0, 20).join(', ');
  throw new Refusal(
    404,
    `no suite or experiment is named ${word.slice(0, 100)}; ${known ? `choose from ${known}` : 'none is stored here'}`,
  );
}

/** A leaderboard for each set of conditions, fitted again only when something has changed. */
export class Leaderboards {
  private readonly archive: MatchArchive;
  private readonly fitted = new Map<string, { of: string; board: Leaderboard | undefined }>();

  constructor(archive: MatchArchive) {
    this.archive = archive;
  }

  /** As `findStudies`, without those in which no match has ended. */
  async list(query: BoardQuery = {}): Promise<Leaderboard[]> {
    const { reference } = query;
    const boards = (await findStudies(this.archive, query)).flatMap((study) => this.fit(study, reference) ?? []);
    if (reference && !boards.some(({ entries }) => labelled(entries, reference))) {
      throw new Refusal(404, `no entry is named ${reference.slice(0, 100)}; name one as the leaderboard does`);
    }
    return boards;
  }

  private fit({ id, matches, settings: given }: Study, reference = given.reference): Leaderboard | undefined {
    const { suite, ...settings } = { ...given, reference };
    const ended = [...matches.filter(({ scoreboard }) => scoreboard?.done), ...voidsOf(matches)];
    const of = JSON.stringify([settings, ended.map(({ manifest }) => manifest.id)]);
    if (this.fitted.get(id)?.of !== of) this.fitted.set(id, { of, board: leaderboardOf(matches, settings) });
    const board = this.fitted.get(id)?.board;
    return board && { ...board, suite: suite ?? board.suite };
  }
}
