import type { KeyObject } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { LRUCache } from 'lru-cache';
import type { Logger } from '../lib/log.ts';
import { Refusal } from '../lib/refusal.ts';
import { handOver } from '../match/barrier-client.ts';
import type { MatchRuntime } from '../match/runtime.ts';
import type { Scenario } from '../match/scenario.ts';
import { MatchArchive } from './archive.ts';
import { allow, shareOfCap } from './matching/allowances.ts';
import { readAttempts } from './matching/attempts.ts';
import { type Decision, decide, type Takeover } from './matching/decide.ts';
import { type Planning, planningOf, readHistory } from './matching/planning.ts';
import type { MatchStart } from './matching/progress.ts';
import { statusOf } from './matching/report.ts';
import { requestOf } from './matching/request.ts';
import type { Experiment } from './planning/plan.ts';
import { digestOf } from './planning/suite.ts';
import { type ExperimentRecord, RECORD_FORMAT, writeRecord } from './record.ts';
import type { ServiceRegistry } from './registry.ts';
import type { ExperimentStatus } from './status.ts';

export interface MatcherOptions {
  dataDirectory: string;
  runtime: MatchRuntime;
  registry: ServiceRegistry;
  matchKey: KeyObject;
  scenarios: readonly Scenario[];
  log: Logger;
}

type Prepared = Experiment & Planning & { record: ExperimentRecord | undefined; held: readonly string[] | undefined };

/** After Redis or the API has been away, the service that holds a role gets this long to say so. */
const BEATS_BEFORE_TAKEOVER = 2;
const RETRY_START_MS = 5000;

/**
 * Drives experiments towards their plans, on any runtime. Only one may run on a data directory. What it
 * keeps in memory only saves work or delays it, so it can be killed at any moment.
 */
export class Matcher {
  private readonly options: MatcherOptions;
  private readonly archive: MatchArchive;
  private readonly plannings = new LRUCache<string, Planning>({ max: 256 });
  private readonly starting = new Map<MatchStart, Promise<void>>();
  private readonly stopping = new Map<string, Promise<void>>();
  private readonly refusedStarts = new Map<string, { message: string; at: number }>();
  private vacantSince = new Map<string, number>();

  constructor(options: MatcherOptions) {
    this.options = options;
    this.archive = new MatchArchive(options.dataDirectory);
  }

  /** One round over all experiments, since they share the services. Await it before calling it again. */
  async step(experiments: readonly Experiment[]): Promise<Map<string, ExperimentStatus>> {
    const prepared = await Promise.all(experiments.map((experiment) => this.prepare(experiment)));
    // In this order, a start that completes meanwhile is seen at least once, and a driver that has left a
    // finished match is not missed in a running one.
    const starting = [...this.starting.keys()];
    let redisFault: string | undefined;
    const services = await this.options.registry.services().catch((error: Error) => {
      redisFault = error.message;
      return [];
    });
    const records = prepared.flatMap(({ record }) => record ?? []);
    const attempts = await readAttempts(this.options.runtime, this.archive, records);
    const decisions = decide({ experiments: prepared, attempts, starting, services });
    const overdue = this.overdue([...decisions.values()].flatMap(({ takeOver }) => takeOver));

    const statuses = new Map<string, ExperimentStatus>();
    for (const experiment of prepared) {
      const { name, spec, plan, needs, fault } = experiment;
      const decision = decisions.get(name);
      if (!decision) continue;
      const refused = this.refusedStarts.get(name);
      if (refused && Date.now() - refused.at < RETRY_START_MS) decision.start = [];
      const trouble = fault ?? redisFault ?? refused?.message;
      const status = statusOf(decision, {
        spec,
        planned: plan?.matches.length ?? 0,
        suiteDigest: plan?.suiteDigest,
        needs,
        trouble,
      });
      // Stored first: the record is what keeps the seeds secret, and what owns a stopped clock.
      await this.store(experiment, status, decision);
      const live = attempts.filter((attempt) => attempt.experiment === name && attempt.state === 'live');
      const shareUsd = shareOfCap(spec.spendingCapUsd, decision);
      await Promise.all(live.map((attempt) => allow(this.options.dataDirectory, attempt, shareUsd)));
      await this.carryOut(experiment, { ...decision, takeOver: decision.takeOver.filter((one) => overdue.has(one)) });
      statuses.set(name, status);
    }
    return statuses;
  }

  /** Why the runtime last refused one of the experiment's matches, if it has started none since. */
  startFault(name: string): string | undefined {
    return this.refusedStarts.get(name)?.message;
  }

  /** Resolves once the matches that are being created or stopped have been. */
  async settled(): Promise<void> {
    await Promise.all([...this.starting.values(), ...this.stopping.values()]);
  }

  private async prepare(experiment: Experiment): Promise<Prepared> {
    const { name, spec, profiles } = experiment;
    const history = await readHistory(this.archive, name);
    const { record } = history;
    const key = digestOf([name, spec, profiles.map((profile) => profile.spec), record?.status.phase === 'Finished']);
    const planning = this.plannings.get(key) ?? planningOf(history, experiment, this.options.scenarios);
    this.plannings.set(key, planning);
    return { ...experiment, ...planning, record, held: record?.held };
  }

  /** The takeovers whose roles have stayed vacant, with a service at hand, for long enough. */
  private overdue(takeovers: Takeover[]): Set<Takeover> {
    const now = performance.now();
    const roleOf = ({ match, seat, role }: Takeover): string => `${match.id}/${seat}/${role}`;
    this.vacantSince = new Map(takeovers.map(roleOf).map((role) => [role, this.vacantSince.get(role) ?? now]));
    const patience = BEATS_BEFORE_TAKEOVER * this.options.registry.beatMs;
    return new Set(takeovers.filter((takeover) => now - (this.vacantSince.get(roleOf(takeover)) ?? now) >= patience));
  }

  private async store(
    { name, spec, plan, record }: Prepared,
    status: ExperimentStatus,
    { held, progress }: Decision,
  ): Promise<void> {
    const planned = plan ? { spec, suite: plan.suite } : record?.planned;
    const next: ExperimentRecord = { format: RECORD_FORMAT, name, planned, status, held, results: progress.results };
    if (!isDeepStrictEqual(JSON.parse(JSON.stringify(next)), record))
      await writeRecord(this.options.dataDirectory, next);
  }

  private async carryOut(experiment: Prepared, decision: Decision): Promise<void> {
    const { runtime, registry } = this.options;
    const log = this.options.log.child({ experiment: experiment.name });
    const later = (error: Error): void => {
      const passing = error instanceof Refusal && error.retryAfterSeconds !== undefined;
      log[passing ? 'debug' : 'warn'](`will try again: ${error.message}`);
    };

    for (const start of decision.start) {
      this.starting.set(
        start,
        this.start(experiment, start, shareOfCap(experiment.spec.spendingCapUsd, decision))
          .catch(later)
          .finally(() => this.starting.delete(start)),
      );
    }
    for (const { id, voidCause } of decision.stop.filter(({ id }) => !this.stopping.has(id))) {
      if (voidCause) log.warn({ match: id }, `the match is void: ${voidCause}`);
      this.stopping.set(
        id,
        runtime
          .stop(id)
          .catch(later)
          .finally(() => this.stopping.delete(id)),
      );
    }
    const tasks = [
      ...decision.takeOver.map((takeover) => this.takeOver(takeover, log)),
      ...decision.recall.map(
        (service) => service.post && registry.instruct(service, { kind: 'stop', post: service.post }),
      ),
      ...decision.pause.map((id) => runtime.setPaused(id, true)),
      ...decision.unpause.map((id) => runtime.setPaused(id, false)),
    ];
    await Promise.all(tasks.map((task) => task?.catch(later)));
  }

  private async start({ name, spec, plan }: Prepared, start: MatchStart, shareUsd: number | undefined): Promise<void> {
    if (!plan) return;
    const { runtime, registry } = this.options;
    const { id, barrierUrl } = await runtime
      .create(requestOf(plan, spec, start), `experiment/${name}/${start.match.key}/${start.attempt}`)
      .catch((error: Error) => {
        this.refusedStarts.set(name, { message: `a match could not start: ${error.message}`, at: Date.now() });
        throw error;
      });
    this.refusedStarts.delete(name);
    await allow(this.options.dataDirectory, { id }, shareUsd);
    await Promise.all(
      start.cast.map(({ seat, role, service }) =>
        registry.instruct(service, { kind: 'play', post: { match: id, seat, role, generation: 0 }, barrierUrl }),
      ),
    );
  }

  /** The clock serves as the generation, so nothing has to remember the last one. */
  private async takeOver({ match, seat, role, service }: Takeover, log: Logger): Promise<void> {
    const handover = { seat, role, generation: Date.now() };
    await handOver(match, this.options.matchKey, handover);
    const post = { match: match.id, ...handover };
    await this.options.registry.instruct(service, { kind: 'play', post, barrierUrl: match.barrierUrl });
    log.info({ match: match.id, seat, role, player: service.player.name }, 'another service took the role over');
  }
}
