import { Matcher } from '../../experiments/matcher.ts';
import { isImage } from '../../experiments/matching/image-players.ts';
import type { Experiment } from '../../experiments/planning/plan.ts';
import { forgetExperimentsExcept } from '../../experiments/record.ts';
import { ServiceRegistry } from '../../experiments/registry.ts';
import { experimentSpecSchema } from '../../experiments/schema.ts';
import type { ExperimentStatus } from '../../experiments/status.ts';
import { describeIssues } from '../../lib/validation.ts';
import { fingerprint } from '../../match/profile/fingerprint.ts';
import type { Profile } from '../../match/profile/schema.ts';
import type { PlayerRecord } from '../../seat/report.ts';
import type { Cluster } from '../cluster.ts';
import type { Controller } from '../controller.ts';
import { parsePlayer } from '../credentials.ts';
import { keyOf } from '../kube/cache.ts';
import { ownedBy } from '../kube/kinds.ts';
import { type ConditionUpdate, reportStatus } from '../kube/status.ts';
import { matchServiceUrl } from '../objects/match-service.ts';
import type { DriverSpec } from '../resources/match.ts';
import { KubernetesRuntime } from '../runtime.ts';

/** Experiments share the player services, so one round covers them all. */
const ALL = 'all';
/** Heartbeats arrive in Redis, which no watch reports. */
const ROUND_MS = 500;

type Report = Partial<ExperimentStatus> & Pick<ExperimentStatus, 'phase' | 'message'>;

function conditionsOf({ phase, message }: Report): ConditionUpdate[] {
  const about = { reason: phase, message, warning: phase === 'Invalid' || phase === 'Capped' };
  return [
    { type: 'Ready', holds: phase === 'Running', ...about },
    { type: 'Finished', holds: phase === 'Finished', ...about },
  ];
}

const validProfiles = ({ players }: Cluster): Profile[] => players.all().flatMap((one) => parsePlayer(one).data ?? []);

function driverOf(cluster: Cluster, player: PlayerRecord): DriverSpec | undefined {
  if (!isImage(player)) return undefined;
  const found = validProfiles(cluster).find((profile) => fingerprint(profile) === player.fingerprint);
  if (!found) throw new Error(`the Player ${player.name} was changed or deleted`);
  return { player: found.metadata.name };
}

function createMatcher(cluster: Cluster): Matcher {
  const { config, experiments, dataDirectory, scenarios, keys, log } = cluster;
  const runtime = new KubernetesRuntime({
    ...cluster,
    barrierUrl: (id) => matchServiceUrl(config, id),
    extras: ({ experiment: name = '' }) => {
      const owner = experiments.get(keyOf({ name }));
      if (!owner) throw new Error(`the Experiment ${name} was deleted`);
      return {
        ownerReferences: ownedBy(owner),
        render: config.renderer.experiments,
        driverOf: (player) => driverOf(cluster, player),
      };
    },
  });
  const registry = new ServiceRegistry(cluster.redisUrl);
  return new Matcher({ dataDirectory, runtime, registry, matchKey: keys.match, scenarios, log });
}

/** Reconciles Experiments into Matches, with the same matcher as `meerkat run`. */
export function experimentController(cluster: Cluster, enqueue: (key: string) => void): Controller {
  const { experiments, players } = cluster;
  const matcher = createMatcher(cluster);
  experiments.on('change', () => enqueue(ALL));
  players.on('change', () => enqueue(ALL));

  async function reconcile(): Promise<number | undefined> {
    const resources = experiments.all().filter(({ metadata }) => !metadata.deletionTimestamp);
    const profiles = validProfiles(cluster);
    const reports = new Map<string, Report>();
    const valid: Experiment[] = [];
    for (const { metadata, spec } of resources) {
      const { data, error } = experimentSpecSchema.safeParse(spec);
      if (error) reports.set(metadata.name, { phase: 'Invalid', message: describeIssues(error) });
      else valid.push({ name: metadata.name, spec: data, profiles });
    }
    if (valid.length > 0) for (const [name, status] of await matcher.step(valid)) reports.set(name, status);
    const names = resources.map(({ metadata }) => metadata.name);
    await forgetExperimentsExcept(cluster.dataDirectory, names);
    for (const resource of resources) {
      const report = reports.get(resource.metadata.name);
      if (report) experiments.update(await reportStatus(cluster, resource, report, conditionsOf(report)));
    }
    return [...reports.values()].some(({ phase }) => phase !== 'Finished') ? ROUND_MS : undefined;
  }

  return { reconcile, keys: () => [ALL] };
}
