import { rename, writeFile } from 'node:fs/promises';

/** Writes a file atomically. Only one barrier writes at a time, so the temporary name is fixed and crashes add no files. */
export async function publishFile(path: string, contents: string | Buffer): Promise<void> {
  await writeFile(`${path}.draft`, contents, { flush: true });
  await rename(`${path}.draft`, path);
}

export const publishJson = (path: string, value: unknown): Promise<void> => publishFile(path, JSON.stringify(value));
