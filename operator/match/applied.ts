// What has been applied before, kept on the volume. A Match that is deleted and applied again is the same match.
import { hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import canonicalize from 'canonicalize';
import writeFileAtomic from 'write-file-atomic';
import { ifPresent } from '../../lib/files.ts';
import { asJson, readStored } from '../../match/damage.ts';
import { MatchDirectory } from '../../match/directory.ts';
import type { Scoreboard } from '../../match/scoreboard.ts';
import type { Match } from '../kube/kinds.ts';
import { LABELS } from '../names.ts';
import { MUTABLE_FIELDS, matchIdOf, matchResourceSchema } from '../resources/match.ts';

interface Application {
  id: string;
  createdAt: string;
  name: string;
  spec: object;
}

/** Its directory has been moved away if it has no scoreboard. */
export interface EarlierMatch {
  id: string;
  scoreboard: Scoreboard | undefined;
}

const folderOf = (dataDirectory: string, { metadata }: Match): string =>
  join(dataDirectory, 'applied', hash('sha256', metadata.name).slice(0, 32));

/** The API and Experiments have their own ways to play nothing twice. */
const isApplied = ({ metadata }: Match): boolean => !metadata.labels?.[LABELS.requested];

/** With today's defaults, so that a spec still equals the same one from before an upgrade. */
function identityOf(spec: object): string | undefined {
  const fields = Object.entries(matchResourceSchema.safeParse(spec).data ?? spec);
  return canonicalize(Object.fromEntries(fields.filter(([field]) => !MUTABLE_FIELDS.includes(field))));
}

export async function recordApplication(dataDirectory: string, match: Match): Promise<void> {
  const { name, creationTimestamp: createdAt } = match.metadata;
  const application: Application = { id: matchIdOf(match), createdAt, name, spec: match.spec };
  const path = join(folderOf(dataDirectory, match), `${application.id}.json`);
  if (!isApplied(match) || existsSync(path)) return;
  await mkdir(folderOf(dataDirectory, match), { recursive: true });
  await writeFileAtomic(path, JSON.stringify(application));
}

/** The latest match of this name and spec that reached its first turn. */
export async function earlierMatch(dataDirectory: string, match: Match): Promise<EarlierMatch | undefined> {
  if (!isApplied(match)) return undefined;
  const folder = folderOf(dataDirectory, match);
  const names = ((await ifPresent(readdir(folder))) ?? []).filter((name) => name.endsWith('.json'));
  const applications = await Promise.all(names.map((name) => readStored(join(folder, name), asJson<Application>)));
  const same = applications
    .filter(({ id, spec }) => id !== matchIdOf(match) && identityOf(spec) === identityOf(match.spec))
    .sort((a, b) => b.createdAt.localeCompare(a.createdAt));
  for (const { id } of same) {
    const directory = MatchDirectory.of(dataDirectory, id);
    const scoreboard = await directory.scoreboard();
    if (!existsSync(directory.root) || (scoreboard && scoreboard.phase !== 'Pending' && scoreboard.turn > 0))
      return { id, scoreboard };
  }
  return undefined;
}
