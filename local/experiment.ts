import { once } from 'node:events';
import { mkdir, realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { MatchArchive, participants } from '../experiments/archive.ts';
import { mintPlayerCredential } from '../experiments/credential.ts';
import { Matcher } from '../experiments/matcher.ts';
import { planningOf, readHistory } from '../experiments/matching/planning.ts';
import { type Experiment, type Plan, playersOf, profileOf } from '../experiments/planning/plan.ts';
import { ServiceRegistry } from '../experiments/registry.ts';
import type { ExperimentStatus } from '../experiments/status.ts';
import { fingerprint } from '../match/profile/fingerprint.ts';
import type { Profile } from '../match/profile/schema.ts';
import { loadScenarios } from '../match/scenario-file.ts';
import { claim } from './claim.ts';
import { experimentOwner } from './records.ts';
import { startPrivateRedis } from './redis.ts';
import type { LocalServer } from './server.ts';

export interface RunOptions {
  dataDirectory: string;
  render: boolean;
  signal: AbortSignal;
  /** Throws if one of them could not play. */
  checkPlayers(profiles: readonly (Profile | undefined)[]): Promise<void>;
  startServer(settings: { owner: string; redisUrl: string }): Promise<LocalServer>;
  /** Runs so many services of one player until the signal aborts. */
  servePlayer(
    profile: Profile,
    count: number,
    access: { url: string; credential(): string },
    signal: AbortSignal,
  ): Promise<void>;
  say(line: string): void;
  onStatus(status: ExperimentStatus): void;
}

const STEP_MS = { least: 50, most: 1000 };

/** A result belongs to the profile that played it, so one name does not change its profile halfway unnoticed. */
async function checkSamePlayers(experiment: Experiment, plan: Plan, dataDirectory: string): Promise<void> {
  const earlier = (await new MatchArchive(dataDirectory).matches()).filter(
    ({ manifest }) => manifest.experiment === experiment.name && manifest.trial.suite.digest === plan.suiteDigest,
  );
  const changed = participants(earlier).find((player) => {
    const profile = profileOf(experiment, player.name);
    return profile && fingerprint(profile) !== player.fingerprint;
  });
  if (changed) {
    throw new Error(
      `${changed.name} has played in ${experiment.name} with other capabilities (fingerprint ${changed.fingerprint.slice(0, 12)}); ` +
        'restore its profile, or give the player or the experiment a new name',
    );
  }
}

/** The services of the file's own players, started as the status asks for them. */
class LocalPlayers {
  private readonly counts = new Map<string, number>();
  private readonly running: Promise<void>[] = [];
  private readonly stopping = new AbortController();

  async provide(
    { servicesNeeded }: ExperimentStatus,
    experiment: Experiment,
    { url, keys }: LocalServer,
    { servePlayer }: RunOptions,
  ): Promise<void> {
    this.stopping.signal.throwIfAborted();
    for (const { player, count } of servicesNeeded) {
      const profile = profileOf(experiment, player);
      const more = count - (this.counts.get(player) ?? 0);
      if (!profile || more <= 0) continue;
      const credential = await mintPlayerCredential(keys.issuer, player, 'process');
      const serving = servePlayer(profile, more, { url, credential: () => credential }, this.stopping.signal);
      this.running.push(serving.catch((error) => this.stopping.abort(error)));
      this.counts.set(player, count);
    }
  }

  async close(): Promise<void> {
    this.stopping.abort();
    await Promise.all(this.running);
  }
}

async function playOut(
  experiment: Experiment,
  matcher: Matcher,
  server: LocalServer,
  options: RunOptions,
): Promise<ExperimentStatus> {
  const players = new LocalPlayers();
  const step = async (paused: boolean): Promise<ExperimentStatus> => {
    const statuses = await matcher.step([{ ...experiment, spec: { ...experiment.spec, paused } }]);
    return statuses.get(experiment.name) as ExperimentStatus;
  };
  try {
    for (let hasPlayed = false; !options.signal.aborted; ) {
      const began = performance.now();
      const status = await step(experiment.spec.paused);
      options.onStatus(status);
      if (status.servicesNeeded.length === 0) return status;
      const fault = matcher.startFault(experiment.name);
      if (fault && !hasPlayed && status.running === 0) throw new Error(fault);
      hasPlayed ||= status.finished > 0;
      await players.provide(status, experiment, server, options);
      // A large plan makes a step slow, and this process also serves the seats.
      await delay(Math.min(STEP_MS.least + 4 * (performance.now() - began), STEP_MS.most));
    }
    // With its clocks stopped, the next run has all the time it needs to fill the seats again.
    await matcher.settled();
    return await step(true);
  } finally {
    await matcher.settled();
    await players.close();
  }
}

/** Plays an experiment on this machine until it is finished, held or interrupted. It continues an earlier run. */
export async function runExperiment(experiment: Experiment, options: RunOptions): Promise<ExperimentStatus> {
  const { dataDirectory, render, say, signal } = options;
  const { name } = experiment;
  const scenarios = await loadScenarios();
  const { plan, fault } = planningOf(await readHistory(new MatchArchive(dataDirectory), name), experiment, scenarios);
  if (!plan) throw new Error(fault);
  await checkSamePlayers(experiment, plan, dataDirectory);

  await using cleanUp = new AsyncDisposableStack();
  await mkdir(dataDirectory, { recursive: true });
  const claimed = join(await realpath(dataDirectory), 'experiments', name);
  const release = await claim(claimed);
  if (!release)
    throw new Error(`another "meerkat run" is playing ${name} in ${dataDirectory}; wait for it, or stop it`);
  cleanUp.defer(release);

  const names = playersOf(plan);
  await options.checkPlayers(names.map((player) => profileOf(experiment, player)));

  const redis = await startPrivateRedis(claimed, () => say('Redis died and is being started again; nothing is lost.'));
  cleanUp.defer(redis.close);
  const server = await options.startServer({ owner: experimentOwner(name), redisUrl: redis.url });
  cleanUp.defer(server.close);
  const registry = new ServiceRegistry(redis.url);
  cleanUp.defer(() => registry.close());

  say(`Playing ${name}. Watch it at ${server.url}/ and ${server.url}/leaderboard`);
  for (const player of names.filter((one) => !profileOf(experiment, one))) {
    say(`${player} has no Player here, so it is left to services outside: MEERKAT_URL=${server.url} meerkat player`);
  }
  const { runtime, keys, log } = server;
  const matcher = new Matcher({
    dataDirectory,
    runtime,
    registry,
    scenarios,
    matchKey: keys.match,
    log,
  });
  const status = await playOut(experiment, matcher, server, options);

  if (render && status.phase === 'Finished') {
    say('Finishing the videos.');
    const matches = await new MatchArchive(dataDirectory).matches();
    const rendered = Promise.allSettled(matches.map(({ manifest }) => runtime.settled(manifest.id)));
    if (!signal.aborted) await Promise.race([rendered, once(signal, 'abort')]);
  }
  return status;
}
