import type { Logger } from '../lib/log.ts';
import type { Keys } from '../lib/tokens/keys.ts';
import type { Scenario } from '../match/scenario.ts';
import type { ClusterConfig } from './config.ts';
import { Cache } from './kube/cache.ts';
import type { KubeClient } from './kube/client.ts';
import type { Metadata } from './kube/kinds.ts';
import { stageOf } from './match/state.ts';
import { LABELS, MANAGED } from './names.ts';
import { matchIdOf } from './resources/match.ts';

export interface Caches {
  /** By match id, and grouped by stage. The others are by namespace and name. */
  matches: Cache<'Match'>;
  players: Cache<'Player'>;
  experiments: Cache<'Experiment'>;
  /** These four are grouped by their match's id, or their Player's uid. */
  pods: Cache<'Pod'>;
  namespaces: Cache<'Namespace'>;
  services: Cache<'Service'>;
  jobs: Cache<'Job'>;
}

/** What the reconcilers work with. */
export interface Cluster extends Caches {
  kube: KubeClient;
  config: ClusterConfig;
  dataDirectory: string;
  scenarios: readonly Scenario[];
  keys: Keys;
  redisUrl: string;
  log: Logger;
}

export const matchCache = (kube: KubeClient): Cache<'Match'> =>
  new Cache(kube, 'Match', { key: matchIdOf, group: stageOf });

export function createCaches(kube: KubeClient, { namespace }: ClusterConfig): Caches {
  const group = ({ metadata: { labels } }: { metadata: Metadata }) => labels?.[LABELS.match] ?? labels?.[LABELS.player];
  const managed = { labelSelector: MANAGED, group };
  return {
    matches: matchCache(kube),
    players: new Cache(kube, 'Player', { group: ({ metadata }) => metadata.uid }),
    experiments: new Cache(kube, 'Experiment'),
    pods: new Cache(kube, 'Pod', managed),
    namespaces: new Cache(kube, 'Namespace', managed),
    services: new Cache(kube, 'Service', { ...managed, namespace }),
    jobs: new Cache(kube, 'Job', { ...managed, namespace }),
  };
}
