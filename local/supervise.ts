import { once } from 'node:events';
import { chmod, mkdir } from 'node:fs/promises';
import writeFileAtomic from 'write-file-atomic';
import { serveEngines } from '../engine-image/freeciv/sidecar.ts';
import { sleep } from '../lib/back-off.ts';
import { type Child, startChild } from '../lib/child.ts';
import { restartOnCrash } from '../lib/crash-loop.ts';
import type { Logger } from '../lib/log.ts';
import { askBarrier, type BarrierAddress, HEARTBEAT_MS } from '../match/barrier-client.ts';
import { MatchDirectory } from '../match/directory.ts';
import { failedScoreboard, type Scoreboard } from '../match/scoreboard.ts';
import { LIMITS } from '../seat/limits.ts';
import type { LocalMatch, MatchRecords } from './records.ts';
import { makeScratch, removeScratch } from './scratch.ts';

export interface Supervision {
  dataDirectory: string;
  matchPublicKey: string;
  records: MatchRecords;

  log: Logger;
  /** Stops the barrier and leaves the match as it is. */
  signal: AbortSignal;
  /** Each time a barrier has a turn open, or is done. */
  onOpen(scoreboard: Scoreboard): void;
}

/** Undefined if the barrier exits before that. */
async function waitUntil(
  address: BarrierAddress,
  until: 'started' | 'done',
  signal: AbortSignal,
): Promise<Scoreboard | undefined> {
  while (!signal.aborted) {
    const status = await askBarrier(address, { until, wait: LIMITS.waitSeconds, signal });
    if (status?.done || (until === 'started' && status?.phase === 'Running')) return status;
    if (!status) await sleep(50, signal);
  }
  return undefined;
}

/** Follows a barrier until it dies, is to stop, or has ended the match. Gives the last that it said of the match. */
async function follow(barrier: Child, id: string, by: Supervision): Promise<Scoreboard | undefined> {
  const signal = AbortSignal.any([by.signal, barrier.ended]);
  const [address] = await once(barrier.process, 'message', { signal }).catch(() => []);
  if (!address) return undefined;
  const url = `http://127.0.0.1:${address.port}`;
  try {
    await by.records.setBarrierUrl(id, url);
    const opening = await waitUntil({ id, barrierUrl: url }, 'started', signal);
    by.records.refresh(id);
    if (opening) by.onOpen(opening);
    return (await waitUntil({ id, barrierUrl: url }, 'done', signal)) ?? opening;
  } finally {
    // Before the barrier stops, so that no call is sent to it meanwhile.
    await by.records.setBarrierUrl(id, undefined);
  }
}

/** Runs one barrier on the match, with its engines. */
async function runBarrier(
  { id, spec }: LocalMatch,
  by: Supervision,
): Promise<{ opened: boolean; failure?: string | undefined }> {
  await using cleanUp = new AsyncDisposableStack();
  const work = by.records.workPath(id);
  const engine = cleanUp.adopt(await makeScratch(work), () => removeScratch(work));
  // Under root, the engine runs as another user.
  await chmod(engine, 0o711);
  cleanUp.use(await serveEngines(engine));
  const env = {
    MEERKAT_DATA: by.dataDirectory,
    MEERKAT_MATCH: id,
    MEERKAT_SPEC: JSON.stringify(spec),
    MEERKAT_HEARTBEAT: '1',
    MEERKAT_MATCH_PUBLIC_KEY: by.matchPublicKey,
  };
  const stopping = new AbortController();
  const barrier = startChild(['barrier', '--engine', engine], { env, signal: stopping.signal });
  // While this process is stopped it serves no API and starts no driver, so the seats' clocks must stop too.
  cleanUp.adopt(
    setInterval(() => barrier.process.send('heartbeat', () => {}), HEARTBEAT_MS),
    clearInterval,
  );
  const latest = await follow(barrier, id, by).finally(() => stopping.abort());
  return { opened: latest !== undefined, failure: await barrier.failure };
}

/** A barrier that dies while starting cannot say so itself. */
async function markFailed(match: LocalMatch, by: Supervision, cause: string): Promise<void> {
  const directory = MatchDirectory.of(by.dataDirectory, match.id);
  const scoreboard = failedScoreboard(match.scoreboard, `the barrier keeps dying as it starts (${cause})`);
  await mkdir(directory.root, { recursive: true });
  await writeFileAtomic(directory.scoreboardPath(), JSON.stringify(scoreboard));
  by.records.refresh(match.id);
  by.onOpen(scoreboard);
}

/** Keeps a barrier running until the match is done or the signal aborts. A new barrier recovers by replay. */
export async function superviseBarrier(match: LocalMatch, by: Supervision): Promise<void> {
  const isOver = (): boolean => by.signal.aborted || by.records.refresh(match.id)?.scoreboard.done !== false;
  const cause = await restartOnCrash(async () => {
    if (isOver()) return undefined;
    const { opened, failure = 'exit 0' } = await runBarrier(match, by);
    if (isOver()) return undefined;
    by.log.warn({ match: match.id, failure }, 'the barrier died');
    return { cause: failure, madeProgress: opened };
  }, by.signal);
  if (cause) await markFailed(match, by, cause);
}
