import { stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { hasKind, parseDocument, readDocuments, splitDocuments, type UserDocument } from '../../lib/documents.ts';
import { withAgentFiles } from './agent.ts';
import { POLICY_NAMES, policyNamed } from './policies.ts';
import { PROVIDER_NAMES } from './providers.ts';
import { API_VERSION, type Profile, profileSchema } from './schema.ts';

function onlyProfile(documents: UserDocument[], source: string): Profile {
  // A lone document is parsed whatever its kind, so that the error names what is wrong with it.
  const players = documents.length === 1 ? documents : documents.filter((document) => hasKind(document, 'Player'));
  const [player] = players;
  if (player && players.length === 1) return parseDocument(profileSchema, player);
  throw new Error(`${source} holds ${players.length} documents of kind Player; give a file with one`);
}

export async function readProfile(file: string): Promise<Profile> {
  return withAgentFiles(onlyProfile(await readDocuments(file), file), dirname(file));
}

/** A profile given as text, as in MEERKAT_PROFILE. */
export function parseProfile(text: string, source: string): Profile {
  return onlyProfile(splitDocuments(text, source), source);
}

/** The profile that a command was given, as a file or else in MEERKAT_PROFILE. Undefined with neither. */
export async function givenProfile(file: string | undefined): Promise<Profile | undefined> {
  const { MEERKAT_PROFILE: text } = process.env;
  if (file) return readProfile(file);
  return text ? withAgentFiles(parseProfile(text, 'MEERKAT_PROFILE'), '.') : undefined;
}

function defaultProfile(playerName: string, choice: object): Profile {
  const spec = { ...choice, capabilities: { playerName } };
  const value = { apiVersion: API_VERSION, kind: 'Player', metadata: { name: playerName }, spec };
  return parseDocument(profileSchema, { value, locate: () => playerName.slice(0, 80) });
}

/** A challenger is a built-in policy, a profile file, or `provider/model`. */
export async function profileOfChallenger(challenger: string): Promise<Profile> {
  const text = challenger.trim();
  const policy = policyNamed(text);
  if (policy) return defaultProfile(policy, { policy });

  const isFile = await stat(text).then(
    (found) => !found.isDirectory(),
    () => false,
  );
  if (isFile || /\.(ya?ml|json)$/i.test(text)) return readProfile(text);

  const [prefix = '', ...rest] = text.split('/');
  const provider = PROVIDER_NAMES.find((name) => name === prefix.toLowerCase());
  const name = rest.join('/');
  if (provider && name) return defaultProfile(`${provider}/${name}`, { model: { provider, name } });
  throw new Error(
    `"${text}" is not a built-in policy (${POLICY_NAMES.join(', ')}), a profile file or provider/model; ` +
      `the providers are ${PROVIDER_NAMES.join(', ')}${name ? `. Through OpenRouter it is openrouter/${text}` : ''}`,
  );
}
