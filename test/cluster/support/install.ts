import { mkdir } from 'node:fs/promises';
import { apply, DATA, helm, IMAGE, NAMESPACE, NODE_DATA } from './cluster.ts';

const VALUES = [`image=${IMAGE}`, 'renderer.image=localhost/meerkat:renderer', 'renderer.experiments=false'];

/** Installs or upgrades the chart, and waits for it to be ready. */
export function install(...values) {
  const settings = [...VALUES, ...values].flatMap((value) => ['--set', value]);
  return helm('upgrade', '--install', 'meerkat', 'charts/meerkat', '--wait', '--timeout', '4m', ...settings);
}

/** What a cluster's administrator would bring: a namespace under Pod Security "restricted", and a volume. */
export async function setup() {
  await mkdir(DATA, { recursive: true });
  const anyNode = { matchExpressions: [{ key: 'kubernetes.io/hostname', operator: 'Exists' }] };
  await apply([
    {
      apiVersion: 'v1',
      kind: 'Namespace',
      metadata: { name: NAMESPACE, labels: { 'pod-security.kubernetes.io/enforce': 'restricted' } },
    },
    {
      apiVersion: 'v1',
      kind: 'PersistentVolume',
      metadata: { name: 'data' },
      spec: {
        capacity: { storage: '50Gi' },
        accessModes: ['ReadWriteOnce'],
        local: { path: NODE_DATA },
        nodeAffinity: { required: { nodeSelectorTerms: [anyNode] } },
      },
    },
  ]);
  await install();
}
