import { copyFile, mkdir } from 'node:fs/promises';
import { VERSION } from '../../lib/package.ts';
import { MatchDirectory, type Past } from '../../match/directory.ts';
import { engineSettings } from '../../match/formats/engine-settings.ts';
import { DIRECTORY_FORMAT, type Manifest } from '../../match/manifest.ts';
import type { MatchSpec } from '../../match/spec.ts';
import { INTERFACE_VERSION } from '../../seat/manual/version.ts';
import { Unplayable } from '../freeciv/errors.ts';
import { publishFile } from './publish.ts';

/** Copies the source's past, so that the new match stands alone and the source is only ever read. */
async function copyPast(from: MatchDirectory, to: MatchDirectory, turn: number): Promise<void> {
  await copyFile(from.savePath(turn), to.savePath(turn));
  for (let past = 1; past <= turn; past++) {
    await copyFile(from.viewsPath(past), to.viewsPath(past));
    await copyFile(from.recordPath(past), to.recordPath(past));
  }
}

/** Writes what a match begins with: its manifest, and for a resume its source's past. */
export async function createManifest(
  dataDirectory: string,
  id: string,
  spec: MatchSpec,
  engine: string,
): Promise<Manifest> {
  const directory = MatchDirectory.of(dataDirectory, id);
  for (const folder of ['saves', 'turns', 'final']) await mkdir(directory.path(folder), { recursive: true });
  let settings = engineSettings(spec);
  if (spec.resumedFrom && spec.resumedTurn) {
    const source = MatchDirectory.of(dataDirectory, spec.resumedFrom);
    await copyPast(source, directory, spec.resumedTurn);
    // The save holds the settings that its world began with.
    settings = { ...(await source.manifest())?.settings, endturn: `${spec.turns}` };
  }
  const manifest: Manifest = {
    format: DIRECTORY_FORMAT,
    id,
    createdAt: new Date().toISOString(),
    meerkat: VERSION,
    engine,
    interfaceVersion: INTERFACE_VERSION,
    ...spec,
    settings,
  };
  await publishFile(directory.manifestPath(), JSON.stringify(manifest, null, 2));
  return manifest;
}

export async function readInheritance(directory: MatchDirectory, { resumedTurn }: Manifest): Promise<Past | undefined> {
  if (resumedTurn === undefined) return undefined;
  return directory.past(resumedTurn).catch((error: Error) => {
    throw new Unplayable(`turn ${resumedTurn}: what the match was resumed from is damaged: ${error.message}`);
  });
}
