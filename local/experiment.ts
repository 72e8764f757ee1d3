import { once } from 'node:events';
import { mkdir, realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { MatchArchive } from '../experiments/archive.ts';
import { mintPlayerCredential } from '../experiments/credential.ts';
import { Matcher } from '../experiments/matcher.ts';
import { lossText, planExperiment, readHistory, reuseText } from '../experiments/planning/history.ts';
import { type Experiment, playersOf, profileOf, rolesOf } from '../experiments/planning/plan.ts';
import { ServiceRegistry } from '../experiments/registry.ts';
import type { ExperimentStatus } from '../experiments/status.ts';
import type { Profile } from '../match/profile/schema.ts';
import { loadScenarios } from '../match/scenario-file.ts';
import { claim } from './claim.ts';
import { experimentOwner } from './records.ts';
import { startPrivateRedis } from './redis.ts';
import { isolationOf } from './sandbox.ts';
import type { LocalServer } from './server.ts';

interface RunOptions {
  dataDirectory: string;
  render: boolean;
  /** Accepts an edit that makes paid results unusable. */
  yes?: boolean | undefined;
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

async function playOut(
  experiment: Experiment,
  matcher: Matcher,
  { url, keys }: LocalServer,
  options: RunOptions,
): Promise<ExperimentStatus> {
  const counts = new Map<string, number>();
  const services: Promise<void>[] = [];
  const stopping = new AbortController();
  /** Starts the services of the file's own players, as the status asks for them. */
  const provide = async ({ servicesNeeded }: ExperimentStatus): Promise<void> => {
    stopping.signal.throwIfAborted();
    for (const { player, count } of servicesNeeded) {
      const profile = profileOf(experiment, player);
      const more = count - (counts.get(player) ?? 0);
      if (!profile || more <= 0) continue;
      const credential = await mintPlayerCredential(keys.issuer, player, isolationOf(profile));
      const serving = options.servePlayer(profile, more, { url, credential: () => credential }, stopping.signal);
      services.push(serving.catch((error) => stopping.abort(error)));
      counts.set(player, count);
    }
  };
  const step = async (paused: boolean): Promise<ExperimentStatus> => {
    const statuses = await matcher.step([{ ...experiment, spec: { ...experiment.spec, paused } }]);
    return statuses.get(experiment.name) as ExperimentStatus;
  };
  try {
    for (let hasPlayed = false; !options.signal.aborted;) {
      const began = performance.now();
      const status = await step(experiment.spec.paused);
      options.onStatus(status);
      if (status.servicesNeeded.length === 0 && !['Running', 'Waiting'].includes(status.phase)) return status;
      const fault = matcher.startFault(experiment.name);
      if (fault && !hasPlayed && status.running + (status.parked ?? 0) === 0) throw new Error(fault);
      hasPlayed ||= status.finished > 0;
      await provide(status);
      // A large plan makes a step slow, and this process also serves the seats.
      await delay(Math.min(STEP_MS.least + 4 * (performance.now() - began), STEP_MS.most));
    }
    // With its clocks stopped, the next run has all the time it needs to fill the seats again.
    await matcher.settled();
    return await step(true);
  } finally {
    await matcher.settled();
    stopping.abort();
    await Promise.all(services);
  }
}

/** Plays an experiment on this machine until it is finished, held or interrupted. It continues an earlier run. */
export async function runExperiment(given: Experiment, options: RunOptions): Promise<ExperimentStatus> {
  const { dataDirectory, render, say, signal } = options;
  const { name } = given;
  const scenarios = await loadScenarios();
  const history = await readHistory(new MatchArchive(dataDirectory), name);
  const planning = planExperiment(given, scenarios, history);
  const { plan, loss } = planning;
  if (loss && !options.yes) throw new Error(lossText(loss));
  const experiment = loss ? { ...given, spec: { ...given.spec, confirmEdit: loss.confirmation } } : given;

  await mkdir(dataDirectory, { recursive: true });
  const claimed = join(await realpath(dataDirectory), 'experiments', name);
  using held = await claim(claimed);
  if (!held) throw new Error(`another "meerkat run" is playing ${name} in ${dataDirectory}; wait for it, or stop it`);

  const names = playersOf(plan);
  for (const profile of names.flatMap((player) => profileOf(experiment, player) ?? [])) isolationOf(profile);
  say(reuseText(planning));
  // A check costs money, so a player with nothing left to play gets none.
  const playing = new Set(planning.unfinished.flatMap((match) => rolesOf(plan, match)).map(({ player }) => player));
  await options.checkPlayers(
    names.filter((player) => playing.has(player)).map((player) => profileOf(experiment, player)),
  );

  await using cleanUp = new AsyncDisposableStack();
  const redis = await startPrivateRedis(claimed, () => say('Redis died and is being started again; nothing is lost.'));
  cleanUp.defer(redis.close);
  const server = await options.startServer({ owner: experimentOwner(name), redisUrl: redis.url });
  cleanUp.defer(server.close);
  const registry = new ServiceRegistry(redis.url);
  cleanUp.defer(() => registry.close());

  say(`Playing ${name}. Watch it at ${server.url}/experiment/${name}`);
  say(`That address ends with this run. Afterwards, "meerkat serve --data ${dataDirectory}" shows the same pages.`);
  for (const player of names.filter((one) => !profileOf(experiment, one))) {
    say(`${player} has no Player here, so it is left to services outside: MEERKAT_URL=${server.url} meerkat player`);
  }
  const { runtime, keys, log } = server;
  const matcher = new Matcher({ dataDirectory, runtime, registry, scenarios, matchKey: keys.match, log });
  const status = await playOut(experiment, matcher, server, options);

  if (render && status.phase === 'Finished') {
    say('Finishing the videos.');
    const matches = await new MatchArchive(dataDirectory).matches();
    const rendered = Promise.allSettled(matches.map(({ manifest }) => runtime.settled(manifest.id)));
    if (!signal.aborted) await Promise.race([rendered, once(signal, 'abort')]);
  }
  return status;
}
