import { MatchArchive } from '../../experiments/archive.ts';
import { Leaderboards } from '../../experiments/ratings/boards.ts';
import { readExperiment } from '../../experiments/read.ts';
import type { ExperimentStatus } from '../../experiments/status.ts';
import { runExperiment } from '../../local/experiment.ts';
import { checkAndRemember } from '../check-models.ts';
import { startLocalServer } from '../local-server.ts';
import { stopSignal } from '../signals.ts';
import { printable, showProgress } from '../terminal.ts';
import { serve } from './player.ts';
import { leaderboardText } from './ratings.ts';

interface Flags {
  data: string;
  host: string;
  port: number;
  render: boolean;
  json?: boolean;
  yes?: boolean;
  experiment?: string;
}

/** A wait shorter than this is only services changing matches. */
const NOTABLE_WAIT_MS = 2000;

function say(line: string): void {
  showProgress();
  console.error(printable(line));
}

function tallyText({ finished, planned, voided, spentUsd }: ExperimentStatus): string {
  const parts = [
    `${finished} of ${planned} matches finished`,
    voided > 0 && `${voided} void`,
    spentUsd > 0 && `$${spentUsd.toFixed(2)} spent`,
  ];
  return parts.filter(Boolean).join(', ');
}

/** A terminal gets one line that keeps changing, and a log gets a line for each result and each long wait. */
function progressPrinter(): (status: ExperimentStatus) => void {
  let logged = '';
  let latest = { message: '', since: 0, said: false };
  return (status) => {
    const { message, running, finished, voided } = status;
    if (message !== latest.message) latest = { message, since: performance.now(), said: false };
    if (message.includes(';') && !latest.said && performance.now() - latest.since > NOTABLE_WAIT_MS) {
      latest.said = true;
      say(message);
    }
    showProgress(`${tallyText(status)}, ${running} in play`);
    if (!process.stderr.isTTY && logged !== `${finished}/${voided}`) say(tallyText(status));
    logged = `${finished}/${voided}`;
  };
}

export async function run(files: string[], { data, json, yes, experiment: name, ...flags }: Flags): Promise<void> {
  process.env.MEERKAT_LOG_LEVEL ??= 'warn';
  const experiment = await readExperiment(files, name);
  const signal = stopSignal();
  const status = await runExperiment(experiment, {
    render: flags.render,
    yes,
    dataDirectory: data,
    signal,
    checkPlayers: (profiles) => checkAndRemember(profiles, data),
    startServer: (settings) => startLocalServer({ ...flags, ...settings, dataDirectory: data }),
    servePlayer: (profile, count, access, stop) =>
      serve(profile, count, { ...access, quiet: true, dataDirectory: data }, stop),
    say,
    onStatus: progressPrinter(),
  });
  showProgress();
  if (status.phase === 'Invalid') throw new Error(status.message);
  const [leaderboard = null] = await new Leaderboards(new MatchArchive(data)).list({ word: status.suiteDigest });
  if (json) console.log(JSON.stringify({ status, leaderboard }));
  else if (leaderboard) console.log(leaderboardText(leaderboard));
  if (status.finished === status.planned) {
    if (status.message.includes(';')) say(status.message);
    return;
  }
  say(signal.aborted ? `Stopped with ${tallyText(status)}; the same command continues.` : status.message);
  process.exitCode = signal.aborted ? 130 : 1;
}
