import type { KeyObject } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { Logger } from '../lib/log.ts';
import { Refusal } from '../lib/refusal.ts';
import { handOver, withdrawSeat } from '../match/barrier-client.ts';
import type { MatchRuntime } from '../match/runtime.ts';
import type { Scenario } from '../match/scenario.ts';
import { MatchArchive, type StoredMatch } from './archive.ts';
import { allow, shareOfCap } from './matching/allowances.ts';
import { readAttempts } from './matching/attempts.ts';
import { decide, lingering, type PlannedExperiment } from './matching/decide.ts';
import type { Decision, Takeover } from './matching/decision.ts';
import { imageServices } from './matching/image-players.ts';
import { Patience } from './matching/patience.ts';
import { type CurrentPlan, Planner } from './matching/planner.ts';
import type { MatchStart } from './matching/progress.ts';
import { statusOf } from './matching/report.ts';
import { requestOf } from './matching/request.ts';
import { readHistory } from './planning/history.ts';
import type { Experiment } from './planning/plan.ts';
import { type ExperimentRecord, RECORD_FORMAT, writeRecord } from './record.ts';
import type { Service, ServiceRegistry } from './registry.ts';
import type { ExperimentStatus } from './status.ts';

interface MatcherOptions {
  dataDirectory: string;
  runtime: MatchRuntime;
  registry: ServiceRegistry;
  matchKey: KeyObject;
  scenarios: readonly Scenario[];
  log: Logger;
}

type Prepared = PlannedExperiment & CurrentPlan & { record: ExperimentRecord | undefined };

/** After Redis or the API has been away, the service that holds a role gets this long to say so. */
const BEATS_BEFORE_TAKEOVER = 2;
/** A driver whose seat is over gets this long to report its last usage and leave. */
const BEATS_TO_LEAVE = 3;
const RETRY_START_MS = 5000;

/**
 * Drives experiments towards their plans, on any runtime. Only one may run on a data directory. What it
 * keeps in memory only saves work or delays it, so it can be killed at any moment.
 */
export class Matcher {
  private readonly options: MatcherOptions;
  private readonly archive: MatchArchive;
  private readonly planner: Planner;
  private readonly starting = new Map<MatchStart, Promise<void>>();
  private readonly stopping = new Map<string, Promise<void>>();
  private readonly refusedStarts = new Map<string, { message: string; at: number }>();
  private readonly vacancies: Patience<Takeover>;
  private readonly leavers: Patience<Service>;

  constructor(options: MatcherOptions) {
    this.options = options;
    this.archive = new MatchArchive(options.dataDirectory);
    this.planner = new Planner(options.scenarios);
    const { beatMs } = options.registry;
    this.vacancies = new Patience(
      BEATS_BEFORE_TAKEOVER * beatMs,
      ({ match, seat, role }) => `${match.id}/${seat}/${role}`,
    );
    this.leavers = new Patience(BEATS_TO_LEAVE * beatMs, ({ key, post }) => `${key}/${post?.match}`);
  }

  /** One round over all experiments, since they share the services. Await it before calling it again. */
  async step(experiments: readonly Experiment[]): Promise<Map<string, ExperimentStatus>> {
    const stored = await this.archive.matches();
    const prepared = await Promise.all(experiments.map((experiment) => this.prepare(experiment, stored)));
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
    const decisions = decide({
      experiments: prepared,
      attempts,
      starting,
      services: [...services, ...experiments.flatMap(imageServices)],
    });
    const overdue = this.vacancies.overdue([...decisions.values()].flatMap(({ takeOver }) => takeOver));
    await Promise.allSettled(this.leavers.overdue(lingering({ attempts, services })).map((one) => this.recall(one)));

    const statuses = new Map<string, ExperimentStatus>();
    for (const experiment of prepared) {
      const { name, spec, plan, needs, fault, verdict } = experiment;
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
        verdict,
      });
      // Stored first: the record is what keeps the seeds secret, and what owns a stopped clock.
      await this.store(experiment, status, decision);
      const live = attempts.filter((attempt) => attempt.experiment === name && attempt.state === 'live');
      const shareUsd = shareOfCap(spec.spendingCapUsd, decision);
      await Promise.all(live.map((attempt) => allow(this.options.dataDirectory, attempt, shareUsd)));
      decision.takeOver = decision.takeOver.filter((one) => overdue.includes(one));
      await this.carryOut(experiment, decision, shareUsd);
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

  private async prepare(experiment: Experiment, stored: readonly StoredMatch[]): Promise<Prepared> {
    const history = await readHistory(this.archive, experiment.name, stored);
    const { record } = history;
    return { ...experiment, ...this.planner.planOf(experiment, history), record, held: record?.held };
  }

  private async recall(service: Service): Promise<void> {
    if (service.post) await this.options.registry.instruct(service, { kind: 'stop', post: service.post });
  }

  private async store(
    { name, spec, plan, record }: Prepared,
    status: ExperimentStatus,
    { held, progress }: Decision,
  ): Promise<void> {
    const planned = plan ? { spec, suite: plan.suite } : record?.planned;
    const results = plan ? progress.results : record?.results;
    const next: ExperimentRecord = { format: RECORD_FORMAT, name, planned, status, held, results };
    if (!isDeepStrictEqual(JSON.parse(JSON.stringify(next)), record))
      await writeRecord(this.options.dataDirectory, next);
  }

  private async carryOut(experiment: Prepared, decision: Decision, shareUsd: number | undefined): Promise<void> {
    const { runtime, matchKey } = this.options;
    const log = this.options.log.child({ experiment: experiment.name });
    const later = (error: Error): void => {
      const passing = error instanceof Refusal && error.retryAfterSeconds !== undefined;
      log[passing ? 'debug' : 'warn'](`will try again: ${error.message}`);
    };

    for (const start of decision.start) {
      this.starting.set(
        start,
        this.start(experiment, start, shareUsd)
          .catch(later)
          .finally(() => this.starting.delete(start)),
      );
    }
    for (const { id, voidCause } of decision.stop) {
      this.stopping.getOrInsertComputed(id, () => {
        if (voidCause) log.warn({ match: id }, `the match is void: ${voidCause}`);
        return runtime
          .stop(id)
          .catch(later)
          .finally(() => this.stopping.delete(id));
      });
    }
    const tasks = [
      ...decision.takeOver.map((takeover) => this.takeOver(takeover, log)),
      ...decision.withdraw.map(({ match, seat }) => withdrawSeat(match, matchKey, seat)),
      ...decision.recall.map((service) => this.recall(service)),
      ...decision.pause.map((id) => runtime.setPaused(id, true)),
      ...decision.unpause.map((id) => runtime.setPaused(id, false)),
    ];
    await Promise.all(tasks.map((task) => task.catch(later)));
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
      start.roles
        .filter(({ service }) => service.key)
        .map(({ seat, role, service }) =>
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
