import { Refusal } from '../../lib/refusal.ts';
import { SerialQueue } from '../../lib/serial-queue.ts';
import { barrierDown } from '../../match/barrier-client.ts';
import type { MatchDirectory } from '../../match/directory.ts';
import type { DnfCause, Scoreboard } from '../../match/scoreboard.ts';
import { SEATS } from '../../seat/seats.ts';
import { EngineLost } from '../freeciv/errors.ts';
import { Clock, STALL_MS } from './clock.ts';
import { delegateAtTurnEnd } from './delegation.ts';
import type { Game } from './game.ts';
import type { Journal } from './journal.ts';
import type { GameEntry, JournalEntry, Opening, Step, TurnEntry } from './journal-entries.ts';
import { TURN_MODES } from './modes/index.ts';
import type { TurnMode } from './modes/turn-mode.ts';
import { outageState } from './outages.ts';
import { replay } from './replay.ts';
import { scoreboardOf } from './scoreboard.ts';
import { openTurnToSeats } from './standing/opening.ts';
import { recordOutcomes } from './transcripts.ts';
import { TurnFiles } from './turn-files.ts';

/** Far beyond the slowest turn of six AIs on the largest map. */
const ENGINE_PATIENCE_MS = 10 * 60 * 1000;

/** The process that started this barrier promises heartbeats: locally its parent, in a cluster the API. */
const EXPECTS_HEARTBEAT = process.env.MEERKAT_HEARTBEAT === '1';
const IS_IN_CLUSTER = Boolean(process.env.MEERKAT_POD_TIME);

export interface RunParts {
  directory: MatchDirectory;
  game: Game;
  journal: Journal;
  recoveries: number;
  /** Told of each state that is safely on disk. */
  publish(scoreboard: Scoreboard): void;
}

/**
 * A match's life on one engine. Everything goes through one queue, and no answer leaves before the
 * journal holds all that it could show. On any fault the run ends, and the next starts from the journal.
 */
export class Run {
  readonly game: Game;
  readonly mode: TurnMode;
  readonly clock: Clock;
  /** Resolves when the match is done and stored; rejects on a fault. */
  readonly ended: Promise<void>;
  private readonly parts: RunParts;
  private readonly files: TurnFiles;
  private readonly end = Promise.withResolvers<void>();
  private readonly queue = new SerialQueue();
  /** The requests not yet answered, oldest first. */
  private readonly unanswered = new Set<{ since: number }>();
  private halted = false;
  private stored = false;

  constructor(parts: RunParts) {
    this.parts = parts;
    this.game = parts.game;
    this.mode = TURN_MODES[parts.game.manifest.turnMode];
    this.ended = this.end.promise;
    this.ended.catch(() => {});
    this.files = new TurnFiles(parts.directory, (error) => this.fail(error));
    const { turnDeadlineSeconds, outageGraceSeconds, seats } = this.game.manifest;
    this.clock = new Clock({
      turnDeadlineSeconds,
      outageGraceSeconds,
      // A driver in a namespace of the cluster calls the barrier directly.
      needHeartbeat: SEATS.filter((seat) => EXPECTS_HEARTBEAT && seats[seat]?.isolation !== 'namespace'),
      needOperator: SEATS.filter((seat) => IS_IN_CLUSTER && seats[seat]?.isolation === 'namespace'),
      isStalled: () => this.unanswered.values().some(({ since }) => performance.now() - since > STALL_MS),
      onDue: () => this.inBackground(() => this.enforceDeadlines()),
    });
    void this.game.session.lost.then((error) => this.fail(error));
  }

  /** Replays the journal, or begins it, and opens the match to its seats. */
  async begin(entries: readonly JournalEntry[]): Promise<void> {
    const { game, files } = this;
    await replay(game, entries, async () => void (await files.mendTurn(game)));
    if (game.openChat.length > 0) files.openChat(game);
    const fresh = !entries.some(({ type }) => type === 'turn');
    await this.write(async () => {
      if (fresh) this.openTurn([]);
      // A resume must find the first save as soon as the match is announced.
      await files.written();
      await this.announceTurn();
    });
  }

  /** Runs a task that changes nothing. Should it throw, that is the caller's trouble alone. */
  read<Result>(task: () => Promise<Result> | Result): Promise<Result> {
    return this.enqueue(task, (error) => error instanceof EngineLost);
  }

  /** Runs a task that may `commit`. Unless it is a Refusal, an error leaves the engine in doubt. */
  write<Result>(task: () => Promise<Result>): Promise<Result> {
    return this.enqueue(task, (error) => !(error instanceof Refusal));
  }

  /** Within `write`: journals an entry whose steps the engine has carried out. */
  async commit(entry: Exclude<GameEntry, TurnEntry>): Promise<void> {
    const { game, parts } = this;
    parts.journal.append({ ...entry, turn: game.turn });
    const durable = parts.journal.durable();
    durable.catch((error) => this.fail(error));
    await game.enter(entry);
    const scoreboard = this.settle();
    // These two are read from the directory, by a recap and while the barrier is down.
    const spoke = entry.type === 'move' && Boolean(entry.chat?.length);
    if (spoke || entry.type === 'pause') {
      await durable;
      if (spoke) this.files.openChat(game);
      else this.files.scoreboard(scoreboard);
      await this.files.written();
    }
    durable.then(
      () => this.publish(scoreboard),
      () => {},
    );
  }

  /** Within `write`: hands a seat to the engine's AI for good. */
  async takeSeat(seat: number, cause: DnfCause): Promise<void> {
    await this.commit({ type: 'dnf', seat, cause, steps: await this.mode.handToEngine(this.game, seat) });
  }

  /** Lets the task in hand finish, and stores the scoreboard with all that has been spent. */
  async stop(): Promise<void> {
    await this.write(async () => {
      this.halted = true;
      if (!this.game.over) this.files.scoreboard({ ...this.scoreboard(), rank: this.game.publicRank(true) });
      await this.files.written();
    });
  }

  /** Resolves once this run writes nothing more. */
  async close(): Promise<void> {
    this.halted = true;
    this.clock.stop();
    await this.queue.settled();
    await this.files.written().catch(() => {});
  }

  private async enqueue<Result>(
    task: () => Promise<Result> | Result,
    isFault: (error: unknown) => boolean,
  ): Promise<Result> {
    const request = { since: performance.now() };
    this.unanswered.add(request);
    const outcome = this.queue.add(async () => {
      if (this.halted) throw barrierDown();
      const watchdog = setTimeout(() => this.fail(new EngineLost('it stopped answering')), ENGINE_PATIENCE_MS);
      try {
        return await task();
      } catch (error) {
        throw isFault(error) ? this.fail(error) : error;
      } finally {
        clearTimeout(watchdog);
      }
    });
    await this.queue.settled();
    try {
      await this.parts.journal.durable();
    } catch (error) {
      throw this.fail(error);
    } finally {
      this.unanswered.delete(request);
    }
    return outcome;
  }

  private inBackground(task: () => Promise<void>): void {
    // A fault has already ended the run, and nobody is waiting for the answer.
    this.write(task).catch(() => {});
  }

  private fail(error: unknown): Refusal {
    // Once the match is stored its engine is killed, and the requests still queued need none.
    if (this.stored) return barrierDown();
    this.halted = true;
    this.end.reject(error);
    return barrierDown();
  }

  private publish(scoreboard: Scoreboard): void {
    if (!this.halted) this.parts.publish(scoreboard);
  }

  private scoreboard(): Scoreboard {
    const { holding: outage, parked } = this.clock;
    const { recoveries } = this.parts;
    return { ...scoreboardOf(this.game), outage, parked: parked.length > 0 ? parked : undefined, recoveries };
  }

  /** After any change: sets the clocks, and moves on if nobody is left to wait for. */
  private settle(): Scoreboard {
    const { game } = this;
    const { turn, paused, pendingSeats: pending } = game;
    this.clock.follow({ turn, pending, paused, ...outageState(game) });
    if (pending.length === 0 && !game.over) this.inBackground(() => this.closeTurn(turn));
    return this.scoreboard();
  }

  private async closeTurn(turn: number): Promise<void> {
    const { game } = this;
    if (game.over || game.turn !== turn) return;
    const previous = this.files.written();
    await this.mode.closeTurn(game, async (entry) => {
      if (entry.type === 'orders') await recordOutcomes(this.parts.directory, game, entry);
      await this.commit(entry);
    });
    const steps = await delegateAtTurnEnd(game);
    this.openTurn(steps, await game.closeTurn(() => openTurnToSeats(game)));
    // The files may lag by a turn and no more.
    await previous;
    await this.announceTurn();
  }

  private openTurn(steps: Step[], opening?: Opening): void {
    const { game, parts } = this;
    parts.journal.append({ type: 'turn', steps, opening, state: game.digest(), turn: game.record.turn });
    this.files.turn(game, parts.journal.durable());
  }

  private async announceTurn(): Promise<void> {
    const { game, files } = this;
    await this.parts.journal.durable();
    const scoreboard = this.settle();
    if (game.over) files.closing(game);
    files.scoreboard(scoreboard);
    if (game.over) await files.written();
    this.publish(scoreboard);
    this.stored = game.over;
    if (game.over) this.end.resolve();
  }

  private async enforceDeadlines(): Promise<void> {
    const { game, clock } = this;
    if (game.over) return;
    for (const used of clock.unsavedGrace) await this.commit({ type: 'grace', ...used });
    for (const seat of clock.overdue) {
      await this.takeSeat(seat, game.account(seat).outages.has('defuser') ? 'outage' : 'deadline');
    }
    const scoreboard = this.settle();
    await this.parts.journal.durable();
    this.publish(scoreboard);
  }
}
