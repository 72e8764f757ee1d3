import { dirname } from 'node:path';
import { hasKind, parseDocument, readDocuments, type UserDocument } from '../lib/documents.ts';
import { foldName } from '../lib/names.ts';
import { withAgentFiles } from '../match/profile/agent.ts';
import { type Profile, profileSchema } from '../match/profile/schema.ts';
import type { Experiment } from './planning/plan.ts';
import { experimentSchema } from './schema.ts';

type UserFile = { file: string; documents: UserDocument[] };

const readAll = (files: readonly string[]): Promise<UserFile[]> =>
  Promise.all(files.map(async (file) => ({ file, documents: await readDocuments(file) })));

async function playersIn(files: readonly UserFile[]): Promise<Profile[]> {
  const profiles: Profile[] = [];
  for (const { file, documents } of files) {
    for (const document of documents.filter((one) => hasKind(one, 'Player'))) {
      const profile = parseDocument(profileSchema, document);
      const { playerName } = profile.spec.capabilities;
      if (profiles.some(({ spec }) => spec.capabilities.playerName === playerName)) {
        const place = document.locate(['spec', 'capabilities', 'playerName']);
        throw new Error(`${place}: another Player has the playerName ${playerName}; give each its own`);
      }
      profiles.push(await withAgentFiles(profile, dirname(file)));
    }
  }
  return profiles;
}

/** Every Player in users' files. */
export const readPlayers = async (files: readonly string[]): Promise<Profile[]> => playersIn(await readAll(files));

/** One experiment from users' files, with every Player in them. Among several, `name` chooses. */
export async function readExperiment(files: readonly string[], name?: string): Promise<Experiment> {
  const read = await readAll(files);
  const profiles = await playersIn(read);
  const experiments: Experiment[] = [];
  for (const document of read.flatMap(({ documents }) => documents)) {
    if (!hasKind(document, 'Player') && !hasKind(document, 'Secret')) {
      // A file for kubectl may hold the players' Secrets. Any other kind is a mistake, which this names.
      const { metadata, spec } = parseDocument(experimentSchema, document);
      if (experiments.some((other) => other.name === metadata.name)) {
        throw new Error(`${document.locate(['metadata'])}: another Experiment is named ${metadata.name}; rename one`);
      }
      experiments.push({ name: metadata.name, spec, profiles });
    }
  }

  const chosen = experiments.filter((experiment) => name === undefined || experiment.name === name);
  if (chosen[0] && chosen.length === 1) return checkSpelling(chosen[0]);
  if (experiments.length === 0) throw new Error(`${files.join(', ')} holds no document of kind Experiment; add one`);
  throw new Error(`choose an experiment with --experiment: ${experiments.map((one) => one.name).join(', ')}`);
}

/** A name that is a Player's but for its spelling would wait for an outside service that never comes. */
function checkSpelling(experiment: Experiment): Experiment {
  const { roster, anchors = {} } = experiment.spec;
  const named = [...roster, ...Object.values(anchors)];
  for (const { metadata, spec } of experiment.profiles) {
    const { playerName } = spec.capabilities;
    if (named.includes(playerName)) continue;
    const near = named.find((name) => [playerName, metadata.name].map(foldName).includes(foldName(name)));
    const known = experiment.profiles.some((other) => other.spec.capabilities.playerName === near);
    if (near && !known)
      throw new Error(
        `the experiment names ${near}, but that Player's playerName is ${playerName}; write ${playerName}`,
      );
  }
  return experiment;
}
