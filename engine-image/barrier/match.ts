import { existsSync } from 'node:fs';
import { statfs } from 'node:fs/promises';
import { basename } from 'node:path';
import { backOffMs, sleep } from '../../lib/back-off.ts';
import type { Logger } from '../../lib/log.ts';
import { DamagedFile } from '../../match/damage.ts';
import { MatchDirectory } from '../../match/directory.ts';
import type { Manifest } from '../../match/manifest.ts';
import { blankScoreboard, failedScoreboard, openingScoreboard, type Scoreboard } from '../../match/scoreboard.ts';
import type { MatchSpec } from '../../match/spec.ts';
import { playerName, SEATS } from '../../seat/seats.ts';
import { Unplayable } from '../freeciv/errors.ts';
import { type EngineHost, engineVersion } from '../freeciv/process.ts';
import { countRecoveries, isCrashLooping } from './crash-loop.ts';
import { Game } from './game.ts';
import { Journal } from './journal.ts';
import type { LifeEntry } from './journal-entries.ts';
import { lockMatch, lockMatchIfFree } from './lock.ts';
import { createManifest, readInheritance } from './origin.ts';
import { publishJson } from './publish.ts';
import { Run } from './run.ts';
import { Watched } from './watched.ts';

export interface MatchHostOptions {
  dataDirectory: string;
  id: string;
  /** Needed only until the manifest is written. */
  spec: MatchSpec | undefined;
  /** In a cluster, when the barrier's pod was made, in milliseconds. */
  podTime?: number | undefined;
  engines: EngineHost;
  log: Logger;
}

const ROOM_TO_PLAY_BYTES = 4 * 1024 * 1024;
const BACK_OFF = { firstMs: 50, longestMs: 5000 };
const STORAGE_RETRY_MS = 1000;

const isStorageFault = (error: unknown): boolean =>
  ['ENOSPC', 'EDQUOT', 'EIO', 'EROFS'].includes((error as NodeJS.ErrnoException).code ?? '');

/** Keeps one match going, run after run, until it is done or cannot go on. */
export class MatchHost {
  readonly directory: MatchDirectory;
  /** Only ever shows what is safely on disk. */
  readonly published: Watched<Scoreboard>;
  /** Undefined while the match starts or recovers, and once it is done. */
  run: Run | undefined;
  private readonly options: MatchHostOptions;
  /** Asked for at once, so that the answer is there when the lock is. */
  private readonly engineVersion = engineVersion();

  constructor(options: MatchHostOptions) {
    const { dataDirectory, id, spec } = options;
    this.options = options;
    this.engineVersion.catch(() => {});
    this.directory = MatchDirectory.of(dataDirectory, id, { rebuilds: false });
    this.published = new Watched(spec ? openingScoreboard({ id, ...spec }) : blankScoreboard({ id }));
  }

  /** The published scoreboard, with the clocks as they stand now. */
  status(): Scoreboard {
    const scoreboard = this.published.value;
    const clock = this.run?.clock;
    if (!clock) return scoreboard;
    const pending = SEATS.filter((seat) => scoreboard.seatsPending.includes(playerName(seat)));
    const waiting = pending.map((seat) => ({
      seat,
      seconds: Math.floor(clock.secondsWaited(seat)),
      deadlineSeconds: Math.ceil(clock.secondsLeft(seat)),
    }));
    return { ...scoreboard, waiting };
  }

  /** Shows what an earlier barrier left, so that a match never seems to go back to its start. */
  async showStored(): Promise<void> {
    // The replay writes a damaged one again.
    const stored = await this.directory.scoreboard().catch(() => undefined);
    if (stored)
      this.published.set(stored.done || stored.phase === 'Pending' ? stored : { ...stored, phase: 'Recovering' });
  }

  /** Resolves when the match is done, or `stop` has been honoured. */
  async keep(stop: AbortSignal): Promise<void> {
    const { log, podTime } = this.options;
    const stopped = new Promise<undefined>((resolve) => stop.addEventListener('abort', () => resolve(undefined)));
    using _lock = await Promise.race([(podTime ? lockMatchIfFree : lockMatch)(this.directory), stopped]);
    await this.showStored();
    let cause = 'the barrier was killed';
    for (let failures = 0; !this.published.value.done && !stop.aborted; failures++) {
      const { turn } = this.published.value;
      try {
        await this.live(stop, stopped, cause);
      } catch (error) {
        if (stop.aborted) return;
        cause = error instanceof Error ? error.message : String(error);
        if (error instanceof Unplayable) return await this.fail(cause);
        if (error instanceof DamagedFile) return await this.fail(`${basename(error.path)} is damaged or missing`);
        log.warn({ err: error }, 'recovering from the journal');
        if (isStorageFault(error)) await this.awaitRoom(stop);
        if (this.published.value.turn > turn) failures = 0;
        await sleep(backOffMs(failures, BACK_OFF), stop);
      }
    }
  }

  private async live(stop: AbortSignal, stopped: Promise<undefined>, lastCause: string): Promise<void> {
    const { directory, published } = this;
    const { engines, log } = this.options;
    const manifest = await this.manifest();
    if (published.value.phase === 'Pending') published.set(openingScoreboard(manifest));
    // Before the journal, so that a journal without a scoreboard always means that the latter is lost.
    if (!existsSync(directory.journalPath())) await publishJson(directory.scoreboardPath(), published.value);

    await using cleanUp = new AsyncDisposableStack();
    const { journal, entries } = await Journal.open(directory, manifest.resumedTurn, this.options.podTime);
    cleanUp.defer(() => journal.close());
    if (isCrashLooping(entries, Date.now()))
      throw new Unplayable(`the match keeps crashing; the last cause: ${lastCause}`);
    const note = (type: LifeEntry['type']): void =>
      journal.append({ type, at: new Date().toISOString(), turn: published.value.turn });
    note('start');

    const engine = new AbortController();
    cleanUp.defer(() => engine.abort());
    const opening = async (): Promise<Run> => {
      const game = await Game.start(manifest, await readInheritance(directory, manifest), engines, engine.signal);
      const run: Run = new Run({
        directory,
        game,
        journal,
        recoveries: countRecoveries(entries),
        publish: (scoreboard) => {
          this.run = scoreboard.done ? undefined : run;
          published.set(scoreboard);
        },
      });
      cleanUp.defer(async () => {
        this.run = undefined;
        if (!published.value.done && published.value.phase !== 'Pending')
          published.set({ ...published.value, phase: 'Recovering' });
        engine.abort();
        await run.close();
      });
      await Promise.race([run.begin(entries.splice(0)), run.ended]);
      return run;
    };

    const run = await Promise.race([opening(), stopped]);
    if (run) {
      log.info({ turn: run.game.turn }, 'match open');
      await Promise.race([run.ended, stopped]);
    }
    if (!stop.aborted || published.value.done) return;
    await run?.stop();
    note('stop');
  }

  private async manifest(): Promise<Manifest> {
    const { dataDirectory, id, spec } = this.options;
    const stored = await this.directory.manifest();
    if (stored) return stored;
    if (!spec) throw new Unplayable('match.json is missing');
    return createManifest(dataDirectory, id, spec, await this.engineVersion);
  }

  private async fail(reason: string): Promise<void> {
    this.options.log.error({ reason }, 'match failed');
    const failed = failedScoreboard(this.published.value, reason);
    await publishJson(this.directory.scoreboardPath(), failed);
    this.published.set(failed);
  }

  /** A full disk is no crash: the match waits, with its clocks stopped, until someone makes room. */
  private async awaitRoom(stop: AbortSignal): Promise<void> {
    this.published.set({
      ...this.published.value,
      error: 'the data volume cannot be written; make room on it, and the match goes on',
    });
    while (!stop.aborted) {
      await sleep(STORAGE_RETRY_MS);
      const { bavail, bsize } = await statfs(this.directory.root);
      if (bavail * bsize >= ROOM_TO_PLAY_BYTES) return;
    }
  }
}
