import { parseOrRefuse } from '../../lib/validation.ts';
import { playToEnd } from '../../local/play.ts';
import type { LocalServer } from '../../local/server.ts';
import { isPresent } from '../../local/setup/packages.ts';
import { MatchDirectory } from '../../match/directory.ts';
import { pagePath } from '../../match/recap/media.ts';
import { resolve } from '../../match/resolve.ts';
import { loadScenarios, scenarioNamed } from '../../match/scenario-file.ts';
import type { Scoreboard } from '../../match/scoreboard.ts';
import { type MatchRequest, type MatchSettings, resumeSchema, settingsOf } from '../../match/spec.ts';
import { SEATS } from '../../seat/seats.ts';
import { checkAndRemember } from '../check-models.ts';
import { startLocalServer } from '../local-server.ts';
import { stopSignal } from '../signals.ts';
import { commandLine, showProgress } from '../terminal.ts';
import { progressText, standingsText } from './report.ts';
import { type Roster, readRoster, seatsOf } from './roster.ts';

const DEFAULT_CHALLENGERS = SEATS.map(() => 'scripted');

export interface PlayFlags extends Partial<MatchSettings> {
  scenario?: string;
  challengers?: string[];
  seed?: number;
  resume?: string;
  fromTurn?: number;
  check: boolean;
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

async function requestOf(flags: PlayFlags, roster: Roster): Promise<MatchRequest> {
  const { scenario = 'arena-short', resume, fromTurn, seed } = flags;
  const origin = resume
    ? { resume: parseOrRefuse(resumeSchema, { match: resume, turn: fromTurn }, '--resume') }
    : { scenario: scenarioNamed(await loadScenarios(), scenario), seed };
  return {
    ...origin,
    ...settingsOf(flags),
    seats: seatsOf(roster),
    ownDrivers: !roster.some((profile) => profile?.agent),
  };
}

/** A resume keeps its source's other settings by itself. */
function howToResume(
  { match, turns }: Scoreboard,
  { challengers = DEFAULT_CHALLENGERS, data, render }: PlayFlags,
): string {
  const flags = ['--resume', match, '--turns', `${turns}`, '--challengers', challengers.join(), '--data', data];
  return `To play on from the last save: ${commandLine('meerkat', 'play', ...flags, ...(render ? [] : ['--no-render']))}`;
}

const howToRender = ({ root }: MatchDirectory): string =>
  `For the recap and videos: ${commandLine('meerkat', 'render', root)}`;

async function whatIsLeft(id: string, flags: PlayFlags): Promise<string> {
  const directory = MatchDirectory.of(flags.data, id);
  const scoreboard = await directory.scoreboard();
  if (!scoreboard) return '';
  return scoreboard.done ? howToRender(directory) : howToResume(scoreboard, flags);
}

async function playAndReport(
  server: LocalServer,
  id: string,
  roster: Roster,
  flags: PlayFlags,
  interrupted: AbortSignal,
): Promise<void> {
  const directory = MatchDirectory.of(flags.data, id);
  const scoreboard = await playToEnd({
    server,
    id,
    roster,
    dataDirectory: flags.data,
    signal: interrupted,
    say: (line) => console.error(`meerkat: ${line}`),
    onProgress: process.stderr.isTTY ? (latest) => showProgress(progressText(latest)) : undefined,
  }).finally(showProgress);

  if (flags.json) console.log(JSON.stringify(scoreboard));
  if (scoreboard.error) throw new Error(`the match failed: ${scoreboard.error}\n${howToResume(scoreboard, flags)}`);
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
  const request = await requestOf(flags, roster);
  // What cannot start is refused before any model is paid for its check.
  await resolve(request, flags.data);
  if (flags.check) await checkAndRemember(roster, flags.data);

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
    ({ id } = await server.runtime.create(request).finally(showProgress));
    await playAndReport(server, id, roster, flags, interrupted);
  } catch (error) {
    if (!interrupted.aborted) throw error;
    console.error(`meerkat: stopped.${id ? ` ${await whatIsLeft(id, flags)}` : ''}`);
    process.exitCode = 130;
  } finally {
    await server.close();
  }
}
