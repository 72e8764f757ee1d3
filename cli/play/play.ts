import { setMaxListeners } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { parseOrRefuse } from '../../lib/validation.ts';
import { startDriver } from '../../local/driver.ts';
import { isPresent } from '../../local/setup/packages.ts';
import { MatchDirectory } from '../../match/directory.ts';
import { EndWatch } from '../../match/end-watch.ts';
import { type MatchOrder, matchOrderSchema } from '../../match/order.ts';
import type { Profile } from '../../match/profile/schema.ts';
import { pagePath } from '../../match/recap/media.ts';
import { loadScenarios, scenarioNamed } from '../../match/scenario-file.ts';
import type { Scoreboard } from '../../match/scoreboard.ts';
import { turnDeadlineSeconds } from '../../match/settings.ts';
import { currentScoreboard } from '../../match/stored-scoreboard.ts';
import { SeatClient } from '../../seat/client.ts';
import { LIMITS } from '../../seat/limits.ts';
import { SEATS } from '../../seat/seats.ts';
import { mintMatchToken } from '../../seat/token.ts';
import { checkModels } from '../check-models.ts';
import { type LocalServer, startLocalServer } from '../local-server.ts';
import { stopSignal } from '../signals.ts';
import { showProgress } from '../terminal.ts';
import { progressText, standingsText } from './report.ts';
import { type Roster, readRoster, seatsOf } from './roster.ts';

/** How long drivers get, once the match is done, to leave by themselves. */
const FAREWELL_MS = 5000;

const DEFAULT_CHALLENGERS = SEATS.map(() => 'scripted');

export interface PlayFlags {
  scenario?: string;
  challengers?: string[];
  seed?: number;
  turns?: number;
  resume?: string;
  fromTurn?: number;
  render: boolean;
  json?: boolean;
  data: string;
}

function checkFlags({ resume, fromTurn, challengers, scenario, seed, render }: PlayFlags): void {
  if (fromTurn && !resume) throw new Error('--from-turn needs --resume MATCH');
  if (resume && !challengers) throw new Error('--resume needs --challengers, to say who plays each seat from there on');
  if (resume && (scenario || seed))
    throw new Error("a resumed match keeps its source's world; drop --scenario and --seed");
  if (render && !isPresent('ffmpeg')) throw new Error('ffmpeg is missing; run "meerkat setup", or pass --no-render');
}

async function orderOf(
  { scenario = 'arena-short', resume, fromTurn, seed, turns }: PlayFlags,
  roster: Roster,
): Promise<MatchOrder> {
  const origin = resume
    ? { resume: { match: resume, turn: fromTurn } }
    : { scenario: scenarioNamed(await loadScenarios(), scenario), seed };
  const order = { ...origin, turns, seats: seatsOf(roster), turnDeadlineSeconds: turnDeadlineSeconds() };
  return parseOrRefuse(matchOrderSchema, order, 'the match');
}

/** A seat whose driver cannot run is given up, so that the others do not wait out its deadline. */
async function driveSeat(
  server: LocalServer,
  match: string,
  seat: number,
  profile: Profile,
  signal: AbortSignal,
): Promise<void> {
  const token = await mintMatchToken(server.context.keys.match, { match, seat, role: 'defuser', generation: 0 });
  const access = { url: server.url, token, signal };
  try {
    await startDriver({ ...access, profile });
  } catch (error) {
    console.error(`meerkat: seat ${seat} forfeits, because ${(error as Error).message}`);
    await new SeatClient(access).move({ actions: [{ type: 'forfeit' }] });
  }
}

async function followToEnd({ context, runtime }: LocalServer, id: string, signal: AbortSignal): Promise<Scoreboard> {
  const ends = new EndWatch(runtime);
  for (;;) {
    await ends.wait(id, process.stderr.isTTY ? 0.2 : LIMITS.waitSeconds, signal);
    signal.throwIfAborted();
    const handle = await runtime.find(id);
    if (!handle) throw new Error(`match ${id} was deleted while it was being played`);
    const scoreboard = await currentScoreboard(context.dataDirectory, handle);
    if (scoreboard.done) return scoreboard;
    showProgress(progressText(scoreboard));
  }
}

async function playToEnd(
  server: LocalServer,
  id: string,
  roster: Roster,
  interrupted: AbortSignal,
): Promise<Scoreboard> {
  const over = new AbortController();
  const signal = AbortSignal.any([interrupted, over.signal]);
  setMaxListeners(0, signal);
  const drivers = Promise.allSettled(
    roster.map((profile, seat) => profile && driveSeat(server, id, seat, profile, signal)),
  );
  try {
    const scoreboard = await followToEnd(server, id, signal);
    await Promise.race([drivers, delay(FAREWELL_MS, undefined, { ref: false })]);
    return scoreboard;
  } finally {
    over.abort();
    await drivers;
    showProgress();
  }
}

function howToResume(id: string, { challengers }: PlayFlags): string {
  const roster = challengers ? 'the same --challengers' : `--challengers ${DEFAULT_CHALLENGERS}`;
  return `To play on from the last save: meerkat play --resume ${id} with ${roster}`;
}

const howToRender = ({ root }: MatchDirectory): string => `For the recap and videos: meerkat render ${root}`;

async function whatIsLeft(id: string, flags: PlayFlags): Promise<string> {
  const directory = MatchDirectory.of(flags.data, id);
  return (await directory.scoreboard())?.done ? howToRender(directory) : howToResume(id, flags);
}

async function playAndReport(
  server: LocalServer,
  id: string,
  roster: Roster,
  flags: PlayFlags,
  interrupted: AbortSignal,
): Promise<void> {
  const directory = MatchDirectory.of(flags.data, id);
  const scoreboard = await playToEnd(server, id, roster, interrupted);

  if (flags.json) console.log(JSON.stringify(scoreboard));
  if (scoreboard.error) throw new Error(`the match failed: ${scoreboard.error}\n${howToResume(id, flags)}`);
  if (!flags.json) console.log(standingsText(scoreboard));
  if (flags.render) {
    showProgress('rendering the videos');
    await server.runtime.settled(id).finally(showProgress);
  }
  if (flags.json) return;
  const rendered = `Recap: ${directory.recapPath()}\nPage:  ${pagePath(directory)}`;
  console.log(flags.render ? rendered : howToRender(directory));
}

export async function play(flags: PlayFlags): Promise<void> {
  checkFlags(flags);
  const roster = await readRoster(flags.challengers ?? DEFAULT_CHALLENGERS);
  const order = await orderOf(flags, roster);
  await checkModels(roster);

  process.env.MEERKAT_LOG_LEVEL ??= 'warn';
  const interrupted = stopSignal();
  const server = await startLocalServer({
    dataDirectory: flags.data,
    host: '127.0.0.1',
    port: 0,
    render: flags.render,
  });
  interrupted.addEventListener('abort', () => server.runtime.close());
  let id: string | undefined;
  try {
    showProgress('starting the engine');
    ({ id } = await server.runtime.create(order).finally(showProgress));
    await playAndReport(server, id, roster, flags, interrupted);
  } catch (error) {
    if (!interrupted.aborted) throw error;
    console.error(`meerkat: stopped.${id ? ` ${await whatIsLeft(id, flags)}` : ''}`);
    process.exitCode = 130;
  } finally {
    await server.close();
  }
}
