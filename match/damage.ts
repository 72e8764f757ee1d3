// What happens when a stored file cannot be read: it is named, and rebuilt where it follows from the journal.

import { readFile } from 'node:fs/promises';
import { LRUCache } from 'lru-cache';
import { startChild } from '../lib/child.ts';
import { createLogger } from '../lib/log.ts';
import { SerialQueue } from '../lib/serial-queue.ts';

export class DamagedFile extends Error {
  readonly path: string;
  readonly isMissing: boolean;

  constructor(path: string, cause: NodeJS.ErrnoException) {
    const isMissing = cause.code === 'ENOENT';
    super(`${path} is ${isMissing ? 'missing' : `damaged (${cause.message})`}`);
    this.path = path;
    this.isMissing = isMissing;
  }
}

/** These say that the file is wrong. Any other, such as EIO or EMFILE, may pass. */
const WRONG_FILE = ['ENOENT', 'EISDIR', 'ENOTDIR', 'EACCES'];

/** Reads a file that meerkat wrote. Throws a DamagedFile unless it is there and `parse` takes it. */
export async function readStored<Value>(
  path: string,
  parse: (bytes: Buffer) => Value | Promise<Value>,
): Promise<Value> {
  try {
    return await parse(await readFile(path));
  } catch (error) {
    const { syscall, code = '' } = error as NodeJS.ErrnoException;
    throw syscall && !WRONG_FILE.includes(code) ? error : new DamagedFile(path, error as Error);
  }
}

export const asJson = <Value>(bytes: Buffer): Value => JSON.parse(String(bytes));

/** For `catch`, where a file may rightly be absent. */
export function unlessMissing(error: unknown): undefined {
  if (!(error instanceof DamagedFile && error.isMissing)) throw error;
}

const said = new LRUCache<string, true>({ max: 10_000 });

/** Once in each process, however often the file is met. */
export function warnOfDamage(message: string): void {
  if (!said.has(message)) createLogger('store').warn(message);
  said.set(message, true);
}

const NEVER = new AbortController().signal;
const queues = { repair: new SerialQueue(), render: new SerialQueue() };
/** A result stands for a while, so that requests for a hopeless match do not each start an engine. */
const attempts = new LRUCache<string, Promise<unknown>>({ max: 10_000, ttl: 60_000 });

/** Has `meerkat repair` or `meerkat render` write a match's files again. It never rejects: read the file to know. */
export function rebuild(command: keyof typeof queues, root: string, reason: string): Promise<unknown> {
  const run = async (): Promise<void> => {
    warnOfDamage(`${reason}; rebuilding it`);
    const failure = await startChild([command, root], { inherit: ['FFMPEG_PATH'], signal: NEVER }).failure;
    if (!failure) attempts.delete(key);
  };
  const key = `${command} ${root}`;
  if (!attempts.has(key)) attempts.set(key, queues[command].add(run));
  return attempts.get(key) ?? Promise.resolve();
}
