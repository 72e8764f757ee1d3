import { EventEmitter } from 'node:events';
import type { V1JobCondition } from '@kubernetes/client-node';
import { MatchDirectory } from '../match/directory.ts';
import { renderState } from '../match/recap/media.ts';
import { RenderRequests } from '../match/render-requests.ts';
import { BLOCKED_RETRY_MS, type Blocker, blockerOf } from './blocked.ts';
import type { Cluster } from './cluster.ts';
import type { Controller } from './controller.ts';
import type { Match, Stored } from './kube/kinds.ts';
import type { ConditionUpdate } from './kube/status.ts';
import { isLive } from './match/state.ts';
import { findMatchPod } from './match/workloads.ts';
import { LABELS } from './names.ts';
import { isOutdated } from './objects/pod-parts.ts';
import { renderJob } from './objects/render-job.ts';
import { isOverdue, podProblem } from './pod-health.ts';
import { ownedByRelease } from './release.ts';
import { matchIdOf } from './resources/match.ts';

type Job = Stored<'Job'>;

const QUEUE = 'queue';

const update = (reason: string, message: string, more: Partial<ConditionUpdate> = {}): ConditionUpdate => ({
  type: 'Rendered',
  holds: false,
  reason,
  message,
  ...more,
});

export const RENDERED = update('Rendered', 'the recap, page and videos are written', { holds: true });
const QUEUED = update('RenderQueued', 'it waits for the renders ahead of it');
const RENDERING = update('Rendering', 'the render Job is running');
const SKIPPED = update('RenderSkipped', 'the match never started, or spec.render is false');

export const jobCondition = (job: Job | undefined, type: string): V1JobCondition | undefined =>
  job?.status?.conditions?.find((condition) => condition.type === type && condition.status === 'True');

/** Runs a few render Jobs at a time, for the matches that want one and have stopped. Emits `change` with a match's id. */
export class Renders extends EventEmitter<{ change: [id: string]; wake: [] }> {
  readonly requests: RenderRequests;
  /** By match, what keeps a render from running when its turn has come. */
  blockers = new Map<string, Blocker>();
  /** The matches that wait for a Job, in the order in which they stopped. */
  waiting: string[] = [];
  private readonly cluster: Cluster;

  constructor(cluster: Cluster) {
    super();
    this.cluster = cluster;
    this.requests = new RenderRequests(cluster.dataDirectory);
  }

  /** Has a match rendered whose barrier has exited, and says how that is going. */
  async request(match: Match): Promise<ConditionUpdate> {
    const id = matchIdOf(match);
    const directory = MatchDirectory.of(this.cluster.dataDirectory, id);
    if (!match.spec.render && this.waiting.includes(id)) await this.requests.remove(id);
    if (!match.spec.render || !(await directory.manifest())) return SKIPPED;
    const result = await renderState(directory);
    const [job] = this.cluster.jobs.inGroup(id);
    if (result.state === 'rendered' || jobCondition(job, 'Complete')) return RENDERED;
    const failure = jobCondition(job, 'Failed');
    if (failure) {
      const cause = result.state === 'failed' ? result.error : failure.message;
      return update('RenderFailed', `delete the Job ${job?.metadata.name} to try again: ${cause}`, { warning: true });
    }
    const isNew = !job && !this.waiting.includes(id);
    const blocker = isNew ? await blockerOf(this.requests.add(id)) : this.blockers.get(id);
    if (isNew) this.emit('wake');
    if (blocker) return update(blocker.reason, blocker.message, { warning: true });
    return job ? RENDERING : QUEUED;
  }

  controller(enqueue: (key: string) => void): Controller {
    this.on('wake', () => enqueue(QUEUE));
    this.cluster.jobs.on('change', () => enqueue(QUEUE));
    // The API adds requests too, which no watch reports.
    return { keys: () => [QUEUE], reconcile: () => this.advance().then(() => BLOCKED_RETRY_MS) };
  }

  private async advance(): Promise<void> {
    const { kube, config, jobs, matches, dataDirectory } = this.cluster;
    const blockers = new Map<string, Blocker | undefined>();
    for (const job of jobs.all()) {
      const id = job.metadata.labels?.[LABELS.match] ?? '';
      const isComplete = jobCondition(job, 'Complete');
      if (isComplete || jobCondition(job, 'Failed')) await this.requests.remove(id);
      else blockers.set(id, await this.watchOver(job, id));
      // A Job that failed stays for its log.
      if (isComplete) await kube.delete('Job', job.metadata);
    }

    const isDue = (id: string): boolean => {
      const match = matches.get(id);
      return !(match && isLive(match)) && !findMatchPod(this.cluster, id) && jobs.count(id) === 0;
    };
    const due = new Set((await this.requests.list()).filter(isDue));
    this.waiting = [...new Set([...this.waiting.filter((id) => due.has(id)), ...due])];
    const start = async (id: string): Promise<void> => {
      const hasBegun = await MatchDirectory.of(dataDirectory, id)
        .manifest()
        .catch(() => undefined);
      if (!hasBegun) return this.requests.remove(id);
      const job = await kube.create(await ownedByRelease(kube, renderJob(config, id)));
      if (job) jobs.add(job);
    };
    const room = Math.max(0, config.renderer.parallelism - blockers.size);
    for (const id of this.waiting.slice(0, room)) blockers.set(id, await blockerOf(start(id)));

    const before = this.blockers;
    this.blockers = new Map(blockers.entries().filter((entry): entry is [string, Blocker] => !!entry[1]));
    for (const id of new Set([...before.keys(), ...this.blockers.keys()])) {
      const { message } = this.blockers.get(id) ?? {};
      if (message === before.get(id)?.message) continue;
      if (message) this.cluster.log.warn({ match: id }, `the render cannot run: ${message}`);
      this.emit('change', id);
    }
  }

  /** What keeps a Job from running. One that is stuck is made again once the chart's values have changed. */
  private async watchOver(job: Job, id: string): Promise<Blocker | undefined> {
    const { kube, config, pods } = this.cluster;
    const own = pods.inGroup(id).filter(({ metadata }) => metadata.ownerReferences?.[0]?.uid === job.metadata.uid);
    // The Job makes no new pod while one on a lost node lingers.
    for (const pod of own.filter(isOverdue)) await kube.delete('Pod', pod.metadata, { force: true });
    const { metadata, spec } = job.spec?.template ?? {};
    // A Job says only in its Events that a quota or a LimitRange refuses its pod, so the same pod is tried here.
    const trial = { ...metadata, name: job.metadata.name, namespace: config.namespace };
    const blocker =
      own.length === 0
        ? await blockerOf(
            kube.create({ kind: 'Pod', metadata: { ...trial, ownerReferences: [] }, spec }, { dryRun: true }),
          )
        : own.map(podProblem).find(Boolean);
    if (blocker && isOutdated(config, config.renderer, metadata)) await kube.delete('Job', job.metadata);
    return blocker;
  }
}
