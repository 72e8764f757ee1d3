import { hash } from 'node:crypto';
import { mintPlayerCredential } from '../../experiments/credential.ts';
import type { Profile } from '../../match/profile/schema.ts';
import type { Cluster } from '../cluster.ts';
import { ownedBy, type Player } from '../kube/kinds.ts';
import { LIVE, PARKED } from '../match/state.ts';
import { DRIVER, LABELS, labelsOf, playerNamespace } from '../names.ts';
import { driverSecret, type SecretData } from '../objects/driver-secret.ts';
import { playerDeployment } from '../objects/player-deployment.ts';
import { GROUP } from '../resources/resource.ts';
import { openNamespace } from '../tenancy.ts';

const REVISION = `${GROUP}/revision`;

export function servicesNeeded({ experiments }: Cluster, playerName: string): number {
  const needs = experiments.all().flatMap(({ status }) => status?.servicesNeeded ?? []);
  return needs.reduce((sum, { player, count }) => sum + (player === playerName ? count : 0), 0);
}

/** While it is, its services are added to but never stopped or replaced, whatever is edited or upgraded. */
export function isPlaying({ matches }: Cluster, playerName: string): boolean {
  return [...matches.inGroup(LIVE), ...matches.inGroup(PARKED)]
    .filter((match) => match.spec.experiment && !match.metadata.deletionTimestamp)
    .flatMap(({ spec }) => spec.seats ?? [])
    .some(({ players = {} }) => Object.values(players).some(({ name }) => name === playerName));
}

/** Runs this many services in the Player's own namespace. */
export async function keepServices(
  cluster: Cluster,
  player: Player,
  { profile, credentials, count }: { profile: Profile; credentials: SecretData; count: number },
): Promise<void> {
  const { kube, config, keys } = cluster;
  const { playerName } = profile.spec.capabilities;
  const namespace = playerNamespace(player.metadata);
  const labels = labelsOf('player', { [LABELS.player]: player.metadata.uid });
  const metadata = { name: DRIVER, namespace, labels };
  const servers = ['api', 'match'].map((component) => ({ [LABELS.component]: component }));
  await openNamespace(cluster, namespace, labels, servers);

  const wanted = playerDeployment(config, metadata, profile, count);
  const revision = hash('sha256', JSON.stringify([wanted.spec?.template, credentials]));
  const running = await kube.get('Deployment', metadata);
  const playing = isPlaying(cluster, playerName);
  if (running && (playing || running.metadata.annotations?.[REVISION] === revision)) {
    const replicas = running.spec?.replicas ?? 0;
    if (count > replicas || (count < replicas && !playing)) {
      await kube.patch('Deployment', metadata, { spec: { replicas: count } });
    }
    return;
  }

  await kube.delete('Deployment', metadata);
  await kube.delete('Secret', metadata);
  const token = await mintPlayerCredential(keys.issuer, playerName, 'namespace');
  await kube.create(driverSecret(metadata, { url: config.apiUrl, token }, credentials));
  await kube.create({
    ...wanted,
    metadata: { ...metadata, ownerReferences: ownedBy(player), annotations: { [REVISION]: revision } },
  });
}
