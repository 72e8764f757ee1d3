import { mkdir } from 'node:fs/promises';
import { apply, DATA, helm, IMAGE, NAMESPACE, NODE_DATA, NODES } from './cluster.ts';

const VALUES = [
  `image=${IMAGE}`,
  'renderer.image=localhost/meerkat:renderer',
  'renderer.experiments=false',
  'nodeLossSeconds=2',
];

/** Installs or upgrades the chart, and waits for it to be ready. */
export function install(...values) {
  const settings = [...VALUES, ...values].flatMap((value) => ['--set', value]);
  return helm('upgrade', '--install', 'meerkat', 'charts/meerkat', '--wait', '--timeout', '4m', ...settings);
}

/** A volume that these nodes can mount. All of them are the same folder. */
export function volume(name, accessMode, nodes) {
  const ofNodes = { matchExpressions: [{ key: 'kubernetes.io/hostname', operator: 'In', values: nodes }] };
  return {
    apiVersion: 'v1',
    kind: 'PersistentVolume',
    metadata: { name },
    spec: {
      capacity: { storage: '50Gi' },
      accessModes: [accessMode],
      local: { path: NODE_DATA },
      nodeAffinity: { required: { nodeSelectorTerms: [ofNodes] } },
    },
  };
}

/** What a cluster's administrator would bring: a namespace under Pod Security "restricted", and a volume. */
export async function setup() {
  await mkdir(DATA, { recursive: true });
  const labels = { 'pod-security.kubernetes.io/enforce': 'restricted' };
  await apply([
    { apiVersion: 'v1', kind: 'Namespace', metadata: { name: NAMESPACE, labels } },
    volume('data', 'ReadWriteOnce', [NODES.first]),
  ]);
  await install();
}
