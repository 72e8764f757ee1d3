import { mkdir, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { ifPresent, readJson } from '../lib/files.ts';
import type { Suite } from './planning/suite.ts';
import { storedSuiteSchema } from './planning/suite.ts';
import type { ExperimentSpec } from './schema.ts';
import type { ExperimentStatus } from './status.ts';

export const RECORD_FORMAT = 2;

/** An experiment as the matcher last saw it. Its results are not here: they are its matches' directories. */
export interface ExperimentRecord {
  format: number;
  name: string;
  /** The latest version that could be planned. */
  planned?: { spec: ExperimentSpec; suite: Suite } | undefined;
  status: ExperimentStatus;
  /** The matches whose clocks the matcher stopped, and is to start again. */
  held: string[];
  deleted?: boolean;
}

const folderOf = (dataDirectory: string): string => join(dataDirectory, 'experiments');

export async function readRecord(dataDirectory: string, name: string): Promise<ExperimentRecord | undefined> {
  const path = join(folderOf(dataDirectory), `${name}.json`);
  const record = await ifPresent(readJson<ExperimentRecord>(path));
  if (record && record.format > RECORD_FORMAT)
    throw new Error(`${path} was stored by a newer meerkat; upgrade to read it`);
  if (record?.planned) record.planned.suite = storedSuiteSchema.parse(record.planned.suite);
  return record;
}

export async function readRecords(dataDirectory: string): Promise<ExperimentRecord[]> {
  const files = (await ifPresent(readdir(folderOf(dataDirectory)))) ?? [];
  const names = files.sort().flatMap((file) => /^(.+)\.json$/.exec(file)?.slice(1) ?? []);
  const records = await Promise.all(names.map((name) => readRecord(dataDirectory, name)));
  return records.filter((record) => record !== undefined);
}

export async function writeRecord(dataDirectory: string, record: ExperimentRecord): Promise<void> {
  await mkdir(folderOf(dataDirectory), { recursive: true });
  await writeFileAtomic(join(folderOf(dataDirectory), `${record.name}.json`), JSON.stringify(record));
}

/** The worlds of unfinished experiments, whose maps a player could still profit from seeing. */
export async function seedsInPlay(dataDirectory: string): Promise<Set<number>> {
  const records = await readRecords(dataDirectory);
  const unfinished = records.filter(({ status, deleted }) => !deleted && status.phase !== 'Finished');
  return new Set(unfinished.flatMap(({ planned }) => planned?.suite.seeds ?? []));
}

/** Marks every other experiment as deleted, which ends the secrecy of its seeds. Its results stay. */
export async function forgetExperimentsExcept(dataDirectory: string, names: readonly string[]): Promise<void> {
  for (const record of await readRecords(dataDirectory)) {
    if (!record.deleted && !names.includes(record.name)) await writeRecord(dataDirectory, { ...record, deleted: true });
  }
}
