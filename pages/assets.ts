import { copyFile, mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { packagePath } from '../lib/package.ts';

/** What the build makes of pages/browser and pages/styles. */
export const ASSETS = { script: 'pages.js', style: 'pages.css' } as const;
export const ASSET_FOLDER = packagePath('dist');

export async function copyAssets(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true });
  for (const name of Object.values(ASSETS)) await copyFile(join(ASSET_FOLDER, name), join(folder, name));
}
