import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ifPresent } from '../lib/files.ts';
import { isMatchId } from './spec.ts';

/** A cluster's matches that want rendering, as an empty file each. It outlasts their resources and the release. */
export class RenderRequests {
  private readonly folder: string;

  constructor(dataDirectory: string) {
    this.folder = join(dataDirectory, 'to-render');
  }

  async add(id: string): Promise<void> {
    await mkdir(this.folder, { recursive: true });
    await writeFile(join(this.folder, id), '');
  }

  remove(id: string): Promise<void> {
    return rm(join(this.folder, id), { force: true });
  }

  async list(): Promise<string[]> {
    return ((await ifPresent(readdir(this.folder))) ?? []).filter(isMatchId);
  }
}
