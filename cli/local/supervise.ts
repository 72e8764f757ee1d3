import { mkdir } from 'node:fs/promises';
import { setTimeout as delay } from 'node:timers/promises';
import writeFileAtomic from 'write-file-atomic';
import { LIMITS } from '../../core/limits.ts';
import type { Logger } from '../../core/log.ts';
import { barrierStatus } from '../../core/match/barrier-client.ts';
import { MatchDirectory } from '../../core/match/directory.ts';
import { failedScoreboard, type Scoreboard } from '../../core/match/scoreboard.ts';
import { serveEngines } from '../../engine-image/freeciv/sidecar.ts';
import { backOff, startChild } from './child.ts';
import type { Ledger, LocalMatch } from './ledger.ts';
import { makeScratch, removeScratch } from './scratch.ts';

const FAILED_STARTS_ALLOWED = 5;

export interface Supervision {
  dataDirectory: string;
  matchPublicKey: string;
  ledger: Ledger;
  log: Logger;
  /** Stops the barrier and leaves the match as it is. */
  signal: AbortSignal;
  /** Each time a barrier has a turn open, or is done. */
  onOpen(scoreboard: Scoreboard): void;
}

/** Undefined if the barrier goes first. */
async function waitUntil(url: string, until: 'started' | 'done', signal: AbortSignal): Promise<Scoreboard | undefined> {
  while (!signal.aborted) {
    const status = await barrierStatus(url, { until, wait: LIMITS.waitSeconds, signal }).catch(() => undefined);
    if (status?.done || (until === 'started' && status?.phase === 'Running')) return status;
    if (!status) await delay(50, undefined, { signal }).catch(() => {});
  }
  return undefined;
}

/** Runs one barrier until it dies, is stopped, or has finished the match. */
async function runBarrier(
  match: LocalMatch,
  by: Supervision,
): Promise<{ opened: boolean; failure: string | undefined }> {
  await using cleanUp = new AsyncDisposableStack();
  const scratch = cleanUp.adopt(await makeScratch(match.id), () => removeScratch(match.id));

  cleanUp.use(await serveEngines(scratch));
  const ended = new AbortController();
  const signal = AbortSignal.any([by.signal, ended.signal]);
  const env = {
    MEERKAT_DATA: by.dataDirectory,
    MEERKAT_MATCH: match.id,
    MEERKAT_ORDER: JSON.stringify(match.order),
    MEERKAT_MATCH_PUBLIC_KEY: by.matchPublicKey,
  };
  const barrier = startChild(['barrier', '--engine', scratch], { env, signal });
  const failure = barrier.failure.finally(() => ended.abort());
  let opening: Scoreboard | undefined;
  try {
    const listening = new Promise<{ port: number }>((resolve) => barrier.process.once('message', resolve));

    const address = await Promise.race([listening, failure]);
    if (typeof address === 'object') {
      const url = `http://127.0.0.1:${address.port}`;
      await by.ledger.setBarrierUrl(match.id, url);
      opening = await waitUntil(url, 'started', signal);
      by.ledger.refresh(match.id);
      if (opening) by.onOpen(opening);
      await waitUntil(url, 'done', signal);
    }
  } finally {
    // First, so that no call is sent to a barrier that is about to stop.
    await by.ledger.setBarrierUrl(match.id, undefined);
    ended.abort();
    await failure;
  }
  return { opened: opening !== undefined, failure: await failure };
}

/** A barrier that dies while starting cannot say so itself. */
async function markFailed(match: LocalMatch, by: Supervision, failure: string | undefined): Promise<void> {
  const directory = MatchDirectory.of(by.dataDirectory, match.id);
  const scoreboard = failedScoreboard(
    match.scoreboard,
    `the barrier keeps dying as it starts (${failure ?? 'exit 0'})`,
  );
  await mkdir(directory.root, { recursive: true });
  await writeFileAtomic(directory.scoreboardPath(), JSON.stringify(scoreboard));
  by.ledger.refresh(match.id);
  by.onOpen(scoreboard);
}

/** Keeps a barrier running until the match is done or the signal aborts. A new barrier recovers by replay. */
export async function superviseBarrier(match: LocalMatch, by: Supervision): Promise<void> {
  const isOver = (): boolean => by.signal.aborted || by.ledger.refresh(match.id)?.scoreboard.done !== false;
  for (let failedStarts = 0; !isOver(); await backOff(failedStarts, by.signal)) {
    const { opened, failure } = await runBarrier(match, by);
    if (isOver()) return;
    failedStarts = opened ? 0 : failedStarts + 1;
    by.log.warn({ match: match.id, failure }, 'the barrier died');
    if (failedStarts >= FAILED_STARTS_ALLOWED) return markFailed(match, by, failure);
  }
}
