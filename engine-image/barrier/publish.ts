import { rename, writeFile } from 'node:fs/promises';

/** Makes a file appear whole. Only the lock's holder writes, so a draft has one name, and a crash leaves no litter. */
export async function publishFile(path: string, contents: string | Buffer): Promise<void> {
  await writeFile(`${path}.draft`, contents, { flush: true });
  await rename(`${path}.draft`, path);
}

export const publishJson = (path: string, value: unknown): Promise<void> => publishFile(path, JSON.stringify(value));
