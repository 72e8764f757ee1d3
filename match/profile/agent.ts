// A Player that is a command: finding its files, and the digest of them that its fingerprint covers.
import { createHash } from 'node:crypto';
import { createReadStream, existsSync, statSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { basename, delimiter, isAbsolute, join, relative, resolve } from 'node:path';
import type { Profile } from './schema.ts';

const isFile = (path: string): boolean => existsSync(path) && statSync(path).isFile();

function findProgram(word: string, folder: string): string | undefined {
  const places = word.includes('/') ? [folder] : (process.env.PATH ?? '').split(delimiter);
  return places.map((place) => resolve(place, word)).find(isFile);
}

async function filesUnder(path: string): Promise<string[]> {
  if (isFile(path)) return [path];
  const names = await readdir(path, { recursive: true });
  // Python writes these as it pleases, and they follow from the sources.
  const kept = names.filter((name) => !name.split('/').some((part) => part === '__pycache__' || part === '.git'));
  return kept
    .sort()
    .map((name) => join(path, name))
    .filter(isFile);
}

/**
 * Gives a command's profile its `agent`, with paths taken from `folder`. The agent's files are those that the command
 * names, and `files`. An interpreter is left out of the digest, so that upgrading Python makes no new player.
 */
export async function withAgentFiles(profile: Profile, folder: string): Promise<Profile> {
  const { command: [first = '', ...args] = [], image, files = [], capabilities } = profile.spec;
  if (!first || image) return profile;
  const program = findProgram(first, folder);
  if (!program) throw new Error(`the command of ${capabilities.playerName} starts with ${first}, which is not found`);
  const missing = files.find((file) => !existsSync(resolve(folder, file)));
  if (missing) throw new Error(`${missing} is among the files of ${capabilities.playerName}, and ${folder} lacks it`);

  const named = [...args.filter((word) => isFile(resolve(folder, word))), ...files];
  const isInterpreter = named.length > 0 && (isAbsolute(first) || !first.includes('/'));
  const paths = [...new Set([...(isInterpreter ? [] : [program]), ...named.map((word) => resolve(folder, word))])];
  const words = [basename(first), ...args.map((word) => (named.includes(word) ? basename(word) : word))];
  const digest = createHash('sha256').update(JSON.stringify(words));
  for (const path of paths) {
    for (const file of await filesUnder(path)) {
      digest.update(JSON.stringify([relative(path, file), statSync(file).size]));
      for await (const chunk of createReadStream(file)) digest.update(chunk);
    }
  }
  return { ...profile, agent: { folder: resolve(folder), program, paths, digest: digest.digest('hex') } };
}
