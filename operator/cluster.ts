import type { Logger } from '../lib/log.ts';
import type { Keys } from '../lib/tokens/keys.ts';
import type { Scenario } from '../match/scenario.ts';
import type { ClusterConfig } from './config.ts';
import { Cache } from './kube/cache.ts';
import type { KubeClient } from './kube/client.ts';
import { MANAGED } from './names.ts';
import { matchIdOf } from './resources/match.ts';

export interface Caches {
  /** By match id. The others are by namespace and name. */
  matches: Cache<'Match'>;
  players: Cache<'Player'>;
  experiments: Cache<'Experiment'>;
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

export const matchCache = (kube: KubeClient): Cache<'Match'> => new Cache(kube, 'Match', { key: matchIdOf });

export function createCaches(kube: KubeClient, { namespace }: ClusterConfig): Caches {
  return {
    matches: matchCache(kube),
    players: new Cache(kube, 'Player'),
    experiments: new Cache(kube, 'Experiment'),
    pods: new Cache(kube, 'Pod', { labelSelector: MANAGED }),
    namespaces: new Cache(kube, 'Namespace', { labelSelector: MANAGED }),
    services: new Cache(kube, 'Service', { labelSelector: MANAGED, namespace }),
    jobs: new Cache(kube, 'Job', { labelSelector: MANAGED, namespace }),
  };
}
