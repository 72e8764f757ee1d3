import { existsSync } from 'node:fs';
import { mkdir, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { ifPresent } from '../lib/files.ts';
import { asJson, DamagedFile, readStored, unlessMissing, warnOfDamage } from '../match/damage.ts';
import type { Manifest } from '../match/manifest.ts';
import type { Trial } from '../match/trial.ts';
import type { EarlierMatch } from './planning/plan.ts';
import { type Suite, storedSuiteSchema } from './planning/suite.ts';
import type { ExperimentSpec } from './schema.ts';
import type { ExperimentStatus } from './status.ts';

export const RECORD_FORMAT = 2;

/** An experiment as the matcher last saw it. It is written again from the experiment and its matches' directories. */
export interface ExperimentRecord {
  format: number;
  name: string;
  /** The latest version that could be planned. */
  planned?: { spec: ExperimentSpec; suite: Suite } | undefined;
  status: ExperimentStatus;
  /** The matches whose clocks the matcher stopped, and is to start again. */
  held: string[];
  /** By match id, each attempt that had a result, so that one whose files are damaged is not paid for again. */
  results?: Record<string, EarlierMatch & Pick<Trial, 'attempt'>>;
  deleted?: boolean;
}

const NEWER = 'it was stored by a newer meerkat; upgrade to read it';

const folderOf = (dataDirectory: string): string => join(dataDirectory, 'experiments');

const pathOf = (dataDirectory: string, name: string): string => join(folderOf(dataDirectory), `${name}.json`);

function parseRecord(bytes: Buffer): ExperimentRecord {
  const record = asJson<ExperimentRecord | null>(bytes);
  if (!record?.format || !record.status) throw new Error("it is no experiment's record");
  if (record.format > RECORD_FORMAT) throw new Error(NEWER);
  if (record.planned) record.planned.suite = storedSuiteSchema.parse(record.planned.suite);
  return record;
}

/** Undefined where there is none. Throws a DamagedFile. */
export const storedRecord = (dataDirectory: string, name: string): Promise<ExperimentRecord | undefined> =>
  readStored(pathOf(dataDirectory, name), parseRecord).catch(unlessMissing);

function leaveOut(error: Error): undefined {
  if (!(error instanceof DamagedFile)) throw error;
  warnOfDamage(`${error.message}, and is left out; running its experiment writes it again`);
}

/** For the matcher, which writes a damaged one again but must not replace a newer version's. */
export const readRecord = (dataDirectory: string, name: string): Promise<ExperimentRecord | undefined> =>
  storedRecord(dataDirectory, name).catch((error: Error) =>
    error.message.includes(NEWER) ? Promise.reject(error) : leaveOut(error),
  );

/** Those that can be read. */
export async function readRecords(dataDirectory: string): Promise<ExperimentRecord[]> {
  const files = (await ifPresent(readdir(folderOf(dataDirectory)))) ?? [];
  const names = files.sort().flatMap((file) => /^(.+)\.json$/.exec(file)?.slice(1) ?? []);
  const records = await Promise.all(names.map((name) => storedRecord(dataDirectory, name).catch(leaveOut)));
  return records.filter((record) => record !== undefined);
}

export async function writeRecord(dataDirectory: string, record: ExperimentRecord): Promise<void> {
  await mkdir(folderOf(dataDirectory), { recursive: true });
  await writeFileAtomic(pathOf(dataDirectory, record.name), JSON.stringify(record));
}

export const isUnfinished = ({ status, deleted }: ExperimentRecord): boolean => !deleted && status.phase !== 'Finished';

export const secretSeeds = (records: readonly ExperimentRecord[]): Set<number> =>
  new Set(records.filter(isUnfinished).flatMap(({ planned }) => planned?.suite.seeds ?? []));

/** Whether an unfinished experiment plays in a match's world, whose map a player could still profit from seeing. */
export async function isKeptSecret(dataDirectory: string, { seed, experiment }: Manifest): Promise<boolean> {
  const records = await readRecords(dataDirectory);
  if (secretSeeds(records).has(seed)) return true;
  // While its own record is damaged, nobody knows that the experiment is finished.
  return (
    !!experiment && !records.some(({ name }) => name === experiment) && existsSync(pathOf(dataDirectory, experiment))
  );
}

/** Marks every other experiment as deleted, which ends the secrecy of its seeds. Its results stay. */
export async function forgetExperimentsExcept(dataDirectory: string, names: readonly string[]): Promise<void> {
  for (const record of await readRecords(dataDirectory)) {
    if (!record.deleted && !names.includes(record.name)) await writeRecord(dataDirectory, { ...record, deleted: true });
  }
}
