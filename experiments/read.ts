import { hasKind, parseDocument, readDocuments } from '../lib/documents.ts';
import { foldName } from '../lib/names.ts';
import { type Profile, profileSchema } from '../match/profile/schema.ts';
import type { Experiment } from './planning/plan.ts';
import { experimentSchema } from './schema.ts';

/** One experiment from users' files, with every Player in them. Among several, `name` chooses. */
export async function readExperiment(files: readonly string[], name?: string): Promise<Experiment> {
  const documents = (await Promise.all(files.map(readDocuments))).flat();
  const profiles: Profile[] = [];
  const experiments: Experiment[] = [];
  for (const document of documents) {
    if (hasKind(document, 'Player')) {
      const profile = parseDocument(profileSchema, document);
      const { playerName } = profile.spec.capabilities;
      if (profiles.some(({ spec }) => spec.capabilities.playerName === playerName)) {
        const place = document.locate(['spec', 'capabilities', 'playerName']);
        throw new Error(`${place}: another Player has the playerName ${playerName}; give each its own`);
      }
      profiles.push(profile);
    } else if (!hasKind(document, 'Secret')) {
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
