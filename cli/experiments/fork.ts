import { basename } from 'node:path';
import { estimateText } from '../../experiments/ratings/wording.ts';
import { readPlayers } from '../../experiments/read.ts';
import { counted } from '../../lib/counted.ts';
import { parseOrRefuse } from '../../lib/validation.ts';
import { type ForkResult, playFork, prepareFork, profilesOf } from '../../local/fork.ts';
import { profileOfChallenger } from '../../match/profile/read.ts';
import { matchIdSchema } from '../../match/spec.ts';
import { dollars } from '../../match/usage.ts';
import { isAnchor } from '../../seat/seats.ts';
import { checkAndRemember } from '../check-models.ts';
import { startLocalServer } from '../local-server.ts';
import { stopSignal } from '../signals.ts';
import { printable, table } from '../terminal.ts';

interface Flags {
  turn: number;
  seat: number;
  with: string;
  repeats: number;
  parallelism: number;
  players?: string[];
  json?: boolean;
  data: string;
}

function resultText({ changed, original, recorded, difference, costUsd }: ForkResult): string {
  const rows = [
    ...changed.map((ending) => ({ side: 'changed', ...ending })),
    ...original.map((ending) => ({ side: 'original', ...ending })),
    ...(recorded ? [{ side: 'as recorded', match: '', ...recorded }] : []),
  ].map(({ side, match, challenger, score, rank, dnf }) => [side, match, challenger, score, dnf ? 'DNF' : rank]);
  const lacking = 'an interval takes --repeats 2';
  return [
    table(['', 'match', 'challenger', 'score', 'rank'], rows),
    '',
    `Score: ${estimateText(difference.score, lacking)}`,
    `Rank:  ${estimateText(difference.rank, lacking)}; lower is better`,
    ...(costUsd > 0 ? [`These matches cost ${dollars(costUsd)}.`] : []),
  ].join('\n');
}

export async function fork(given: string, flags: Flags): Promise<void> {
  const { turn, seat, repeats, parallelism, data: dataDirectory } = flags;
  const match = parseOrRefuse(matchIdSchema, basename(given), 'the match');
  const challenger = isAnchor(flags.with) ? undefined : await profileOfChallenger(flags.with);
  const profiles = await readPlayers(flags.players ?? []);
  const prepared = await prepareFork({ dataDirectory, match, turn, seat, challenger, profiles });
  const say = (line: string): void => console.error(printable(line));
  say(
    `Playing ${counted(2 * repeats, 'match', 'matches')} from turn ${turn}: ${repeats} with seat ${seat} changed, and ${repeats} without.`,
  );
  await checkAndRemember(profilesOf(prepared), dataDirectory);

  process.env.MEERKAT_LOG_LEVEL ??= 'warn';
  const signal = stopSignal();
  const server = await startLocalServer({ dataDirectory, host: '127.0.0.1', port: 0, render: false });
  try {
    const result = await playFork(prepared, { server, dataDirectory, signal, say, repeats, parallelism });
    console.log(flags.json ? JSON.stringify({ match, turn, seat, ...result }) : resultText(result));
  } catch (error) {
    if (!signal.aborted) throw error;
    say('meerkat: stopped.');
    process.exitCode = 130;
  } finally {
    await server.close();
  }
}
