import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { MatchDirectory } from '../match/directory.ts';
import type { Scoreboard } from '../match/scoreboard.ts';
import { claim } from './claim.ts';
import type { MatchRecord } from './records.ts';
import type { RenderQueue } from './renders.ts';
import { removeScratch } from './scratch.ts';
import { type Supervision, superviseBarrier } from './supervise.ts';

export interface JobHost extends Omit<Supervision, 'onOpen'> {
  renders: RenderQueue | undefined;
}

/** What is left to do for one match: play it, then render it. It does nothing if another process is at that. */
export class Job {
  private readonly id: string;
  private readonly host: JobHost;
  private readonly directory: MatchDirectory;
  private readonly deleted = new AbortController();
  private readonly opening = Promise.withResolvers<Scoreboard | undefined>();
  private readonly playing = Promise.withResolvers<void>();
  isPlaying = true;
  /** The first scoreboard with a turn open or the match done; undefined if play is stopped before. */
  readonly opened = this.opening.promise;
  /** Rejects with what went wrong. Work left undone stays in the records. */
  readonly finished: Promise<void>;

  /** With a record, the match is new; without, it is taken over from a process that has gone. */
  constructor(id: string, host: JobHost, record?: MatchRecord) {
    this.id = id;
    this.host = host;
    this.directory = MatchDirectory.of(host.dataDirectory, id);
    this.finished = this.run(record);
    this.finished.catch(this.opening.reject).finally(() => this.endPlay());
    // A match that was taken over has no caller to hear of a failure, which must not go unhandled.
    this.opened.catch(() => {});
  }

  /** Resolves once the barrier has exited. */
  stopPlaying(): Promise<void> {
    this.deleted.abort();
    return this.playing.promise;
  }

  private async run(record: MatchRecord | undefined): Promise<void> {
    const { records, signal } = this.host;
    using claimed = await claim(records.workPath(this.id));
    if (!claimed) return;
    if (record) await records.add(record);
    else if (existsSync(records.workPath(this.id))) await this.takeOver();
    else return;
    await this.play();
    if (await this.discardIfNeverStarted()) return await records.finishWork(this.id);
    this.endPlay();
    if (signal.aborted) return;
    await this.host.renders?.render(this.directory, signal);
    await records.finishWork(this.id);
  }

  private async takeOver(): Promise<void> {
    const { records } = this.host;
    await records.setBarrierUrl(this.id, undefined);
    await removeScratch(records.workPath(this.id));
    // Reading it rebuilds a damaged one, so that a finished match is not taken for a live one.
    await this.directory.scoreboard().catch(() => {});
    const match = records.refresh(this.id);
    if (match && match.owner === undefined && !match.scoreboard.done) await records.remove(this.id);
  }

  private async play(): Promise<void> {
    const match = this.host.records.get(this.id);
    const signal = AbortSignal.any([this.host.signal, this.deleted.signal]);
    if (match) await superviseBarrier(match, { ...this.host, signal, onOpen: this.opening.resolve });
  }

  /** A match that ended before its first turn has nothing to keep. */
  private async discardIfNeverStarted(): Promise<boolean> {
    if (this.host.records.refresh(this.id)?.scoreboard.done === false) return false;
    if ((await this.directory.latestTurnOnDisk()) + (await this.directory.savedTurns()).length > 0) return false;
    await this.host.records.remove(this.id);
    await rm(this.directory.root, { recursive: true, force: true });
    return true;
  }

  private endPlay(): void {
    this.isPlaying = false;
    this.opening.resolve(undefined);
    this.playing.resolve();
  }
}
