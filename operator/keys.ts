import { createPrivateKey, type KeyObject, randomBytes } from 'node:crypto';
import { generateKeyFiles, type Keys } from '../lib/tokens/keys.ts';
import type { ClusterConfig } from './config.ts';
import type { KubeClient } from './kube/client.ts';
import { labelsOf } from './names.ts';

export interface Secrets {
  keys: Keys;
  redisPassword: string;
}

/**
 * The installation's keys, made on the operator's first start. Helm never sees them, so no upgrade, uninstall or
 * `helm template` can replace them and void every live token.
 */
export async function loadSecrets(kube: KubeClient, { keysSecret: name, namespace }: ClusterConfig): Promise<Secrets> {
  await kube.ensure({
    kind: 'Secret',
    metadata: { name, namespace, labels: labelsOf('keys') },
    stringData: { ...generateKeyFiles(), 'redis-password': randomBytes(32).toString('hex') },
  });
  const secret = await kube.get('Secret', { name, namespace });
  const read = (key: string): string => {
    const value = secret?.data?.[key];
    if (!value) throw new Error(`the Secret ${namespace}/${name} has no key ${key}; add it`);
    return atob(value);
  };
  const privateKey = (key: keyof Keys): KeyObject => createPrivateKey(read(`${key}.pem`));
  return { keys: { match: privateKey('match'), issuer: privateKey('issuer') }, redisPassword: read('redis-password') };
}
