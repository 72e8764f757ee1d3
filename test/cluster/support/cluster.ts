// The test cluster, as an administrator sees it. It works only under `cluster.sh run`, on the cluster's own network.
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { MatchDirectory } from '../../../match/directory.ts';
import { KubeClient } from '../../../operator/kube/client.ts';

const { CLUSTER_NAME, CLUSTER_STATE, KUBECONFIG } = process.env;
if (!CLUSTER_STATE || !KUBECONFIG?.startsWith(CLUSTER_STATE)) throw new Error('run this with test/cluster/run.sh');

export const NAMESPACE = 'meerkat';
export const NODES = { first: CLUSTER_NAME, second: `${CLUSTER_NAME}-b` };
export const IMAGE = 'localhost/meerkat:slim';
/** The data volume on the node, and the same folder from here. */
export const NODE_DATA = '/var/lib/meerkat';
export const DATA = join(CLUSTER_STATE, NODE_DATA);

export const kube = new KubeClient();

export async function run(program, args, input = '') {
  const running = promisify(execFile)(program, args, { maxBuffer: 2 ** 26 });
  running.child.stdin.on('error', () => {}).end(input);
  return (await running).stdout.trim();
}

export const kubectl = (...args) => run('kubectl', ['--namespace', NAMESPACE, ...args]);
export const helm = (...args) => run('helm', ['--namespace', NAMESPACE, ...args]);

export const apply = (items, ...flags) =>
  run(
    'kubectl',
    ['apply', '-f', '-', ...flags],
    JSON.stringify({ apiVersion: 'v1', kind: 'List', items: [items].flat() }),
  );

export const resource = (kind, name, spec) => ({
  apiVersion: 'meerkat.bench/v1alpha1',
  kind,
  metadata: { name },
  spec,
});

export function secret(name, stringData, { forDrivers = true } = {}) {
  const labels = forDrivers ? { 'meerkat.bench/driver-credentials': 'true' } : {};
  return { apiVersion: 'v1', kind: 'Secret', metadata: { name, namespace: NAMESPACE, labels }, stringData };
}

export const statusOf = async (name, kind = 'Match') => (await kube.get(kind, { name }))?.status;

export const conditionOf = async (name, type, kind = 'Match') =>
  (await statusOf(name, kind))?.conditions.find((condition) => condition.type === type);

export const listed = async (kind, labelSelector) => (await kube.list(kind, { labelSelector })).items;
export const ofMatch = (kind, id) => listed(kind, `meerkat.bench/match=${id}`);
export const matchPod = (id) => kube.get('Pod', { namespace: NAMESPACE, name: `match-${id}` });
export const directoryOf = (id) => MatchDirectory.of(DATA, id);

/** Every object that still bears a match's label, as `Kind/name`. */
export async function remainsOf(id) {
  const kinds = ['Namespace', 'Pod', 'Service', 'NetworkPolicy', 'Secret', 'Job'];
  const objects = (await Promise.all(kinds.map((kind) => ofMatch(kind, id)))).flat();
  return objects.map(({ kind, metadata }) => `${kind}/${metadata.name}`);
}

/** The Secret of one role, decoded. */
export async function seatSecret(id, seat, role = 'defuser') {
  const found = await kube.get('Secret', { namespace: `meerkat-${id}-${seat}-${role}`, name: 'driver' });
  return found && Object.fromEntries(Object.entries(found.data).map(([key, value]) => [key, atob(value)]));
}

export const driverPod = (id, seat) => kube.get('Pod', { namespace: `meerkat-${id}-${seat}-defuser`, name: 'driver' });
export const component = (name) => listed('Pod', `app.kubernetes.io/component=${name}`);
export const reasonOf = async (name, type = 'Ready') => (await conditionOf(name, type))?.reason;
