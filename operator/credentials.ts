import type { ZodSafeParseResult } from 'zod';
import { describeIssues } from '../lib/validation.ts';
import { driverEnvNames, keyEnvNames } from '../match/profile/environment.ts';
import { API_VERSION, type Profile, profileSchema } from '../match/profile/schema.ts';
import { BlockedError } from './blocked.ts';
import type { Cluster } from './cluster.ts';
import { keyOf } from './kube/cache.ts';
import type { Player } from './kube/kinds.ts';
import { LABELS } from './names.ts';
import type { SecretData } from './objects/driver-secret.ts';

export const parsePlayer = ({ metadata: { name }, spec }: Player): ZodSafeParseResult<Profile> =>
  profileSchema.safeParse({ apiVersion: API_VERSION, kind: 'Player', metadata: { name }, spec });

/** The profile of the Player with this name. */
export function profileNamed({ players }: Cluster, name: string): Profile {
  const player = players.get(keyOf({ name }));
  if (!player) throw new BlockedError('PlayerMissing', `there is no Player ${name}; apply one`);
  const { data, error } = parsePlayer(player);
  if (error) throw new BlockedError('PlayerInvalid', `the Player ${name} is not valid: ${describeIssues(error)}`);
  if (data.spec.command && !data.spec.image) {
    throw new BlockedError(
      'PlayerInvalid',
      `the Player ${name} is a command, which only one machine runs; give it an image`,
    );
  }
  return data;
}

/** Without the label, whoever may create a Match could read any Secret of the release, its signing keys included. */
async function readOffered({ kube, config: { namespace } }: Cluster, name: string): Promise<SecretData> {
  const secret = await kube.get('Secret', { name, namespace });
  if (!secret) throw new BlockedError('SecretMissing', `there is no Secret ${name} in ${namespace}; create it`);
  if (secret.metadata.labels?.[LABELS.driverCredentials] !== 'true') {
    const fix = `kubectl -n ${namespace} label secret ${name} ${LABELS.driverCredentials}=true`;
    throw new BlockedError('SecretNotForDrivers', `the Secret ${name} is not meant for drivers; if it is, run: ${fix}`);
  }
  return secret.data ?? {};
}

/** What one driver may have. A profile's gets its own provider's keys alone, even from a Secret that holds more. */
export async function readCredentials(
  cluster: Cluster,
  { profile, credentials = profile?.spec.credentials }: { profile?: Profile; credentials?: string },
): Promise<SecretData> {
  const data = credentials ? await readOffered(cluster, credentials) : {};
  if (!profile) return data;
  const { model } = profile.spec;
  if (model && (credentials || model.apiKeyEnv) && !keyEnvNames(model).some((name) => data[name])) {
    const place = credentials ? `the Secret ${credentials}` : 'a Secret, and name that in spec.credentials';
    throw new BlockedError(
      'KeyMissing',
      `the Player ${profile.metadata.name} needs ${keyEnvNames(model)[0]}; put it in ${place}`,
    );
  }
  return Object.fromEntries(Object.entries(data).filter(([name]) => driverEnvNames(profile).includes(name)));
}
