import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { type Page, pageHtml } from '../layout.tsx';
import { Links } from '../links.ts';

/** The addresses of a site's files, from its top. */
export const PATHS = new Links('site');

/** A site's folder. */
export class SiteFiles {
  readonly root: string;

  constructor(root: string) {
    this.root = root;
  }

  /** The whole path of a file, with its folder made. */
  async place(path: string | undefined = ''): Promise<string> {
    await mkdir(dirname(join(this.root, path)), { recursive: true });
    return join(this.root, path);
  }

  async write(path: string | undefined, contents: string | Iterable<string>): Promise<void> {
    await writeFile(await this.place(path), contents);
  }

  /** Its links are relative, so the site works from disk and under any path. */
  page(path: string | undefined, page: Page): Promise<void> {
    const up = '../'.repeat((path ?? '').split('/').length - 1);
    return this.write(path, pageHtml(page, new Links('site', up)));
  }
}
