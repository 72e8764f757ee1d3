import { mkdir } from 'node:fs/promises';
import writeFileAtomic from 'write-file-atomic';
import { MatchDirectory } from '../../match/directory.ts';
import type { Cluster } from '../cluster.ts';
import { KubeError } from '../kube/client.ts';
import type { Pod } from '../kube/kinds.ts';
import { DRIVER, LABELS } from '../names.ts';
import type { SecretData } from '../objects/driver-secret.ts';

const LAST_LINES = { tailLines: '1000', limitBytes: String(256 * 1024) };
const REMOVED = '[secret]';
/** A shorter value is a setting such as "1", and would be found all over the log. */
const SHORTEST_SECRET = 4;

/** Takes out each value of the driver's Secret, in the forms that programs print it in, and anything like a token. */
export function withoutSecrets(log: string, { MEERKAT_URL, ...secrets }: SecretData): string {
  const forms = Object.values(secrets).flatMap((base64) => {
    const value = Buffer.from(base64, 'base64').toString();
    return [base64, ...value.split('\n'), encodeURIComponent(value), JSON.stringify(value).slice(1, -1)];
  });
  const longestFirst = forms
    .map((form) => form.trim())
    .filter(({ length }) => length >= SHORTEST_SECRET)
    .sort((a, b) => b.length - a.length);
  return longestFirst
    .reduce((text, form) => text.replaceAll(form, REMOVED), log)
    .replace(/eyJ[\w-]+\.[\w-]+\.[\w-]*/g, REMOVED);
}

/** Empty where the node answers that the container has not run. */
async function readLog({ kube }: Cluster, pod: Pod, previous: boolean): Promise<string> {
  const log = await kube.log(pod.metadata, { ...LAST_LINES, previous: String(previous) }).catch((error) => {
    if (error instanceof KubeError && error.status === 400) return '';
    throw error;
  });
  // The limit may have cut a line, and with it a secret, in two.
  return Buffer.byteLength(log) < Number(LAST_LINES.limitBytes) ? log : log.slice(0, log.lastIndexOf('\n') + 1);
}

/** Keeps the end of a driver's log with its match. Resolves with whether the pod's node answered, and never rejects. */
export async function keepDriverLog(cluster: Cluster, pod: Pod): Promise<boolean> {
  const { namespace, labels = {}, creationTimestamp } = pod.metadata;
  const { [LABELS.match]: id = '', [LABELS.seat]: seat, [LABELS.role]: role } = labels;
  const hasRestarted = !!pod.status?.containerStatuses?.[0]?.restartCount;
  let answered = false;
  try {
    const log = (hasRestarted ? await readLog(cluster, pod, true) : '') + (await readLog(cluster, pod, false));
    answered = true;
    const secret = log ? await cluster.kube.get('Secret', { namespace, name: DRIVER }) : undefined;
    if (secret?.data) {
      const directory = MatchDirectory.of(cluster.dataDirectory, id);
      await mkdir(directory.path('logs'), { recursive: true });
      const name = `seat-${seat}-${role}-${creationTimestamp.replace(/\W/g, '')}.log`;
      await writeFileAtomic(directory.path('logs', name), withoutSecrets(log, secret.data));
    }
  } catch (error) {
    cluster.log.info({ match: id, seat, role, cause: String(error) }, "could not keep a driver's log");
  }
  return answered;
}
