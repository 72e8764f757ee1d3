import { promisify } from 'node:util';
import { constants, zstdCompress } from 'node:zlib';
import { DamagedFile } from '../../match/damage.ts';
import type { MatchDirectory, SeatClosing } from '../../match/directory.ts';
import type { Scoreboard } from '../../match/scoreboard.ts';
import { isOfFormat1 } from '../../match/turn-record.ts';
import { encodeViews } from '../../match/views.ts';
import { SEATS } from '../../seat/seats.ts';
import type { Game } from './game.ts';
import { publishFile, publishJson } from './publish.ts';

const compressSave = (save: Buffer): Promise<Buffer> =>
  promisify(zstdCompress)(save, { params: { [constants.ZSTD_c_checksumFlag]: 1 } });

/** The paths of those readings that found a file missing or damaged. */
export async function unreadable(readings: unknown[]): Promise<string[]> {
  return (await Promise.allSettled(readings)).flatMap((outcome) => {
    if (outcome.status === 'fulfilled') return [];
    if (outcome.reason instanceof DamagedFile) return [outcome.reason.path];
    throw outcome.reason;
  });
}

/**
 * Publishes a match's files, in order and beside the game rather than in its way. All of them follow
 * from the journal, so a replay writes any that are lost or damaged.
 */
export class TurnFiles {
  private readonly directory: MatchDirectory;
  private readonly onFailure: (error: unknown) => void;
  private writing: Promise<void> = Promise.resolve();

  constructor(directory: MatchDirectory, onFailure: (error: unknown) => void) {
    this.directory = directory;
    this.onFailure = onFailure;
  }

  /** Rejects if any write has failed. */
  written(): Promise<void> {
    return this.writing;
  }

  /** Call as a turn opens, before anyone moves. Nothing is published until `durable` resolves. */
  turn(game: Game, durable: Promise<void>): void {
    const { directory } = this;
    const { record } = game;
    // A resumed match has copied these from its source.
    if (record.turn === game.manifest.resumedTurn) return;
    const prepared = Promise.all([
      encodeViews(game.turnViews()),
      record.final ? undefined : game.session.save().then(compressSave),
      durable,
    ]);
    prepared.catch(this.onFailure);
    this.queue(async () => {
      const [views, save] = await prepared;
      await Promise.all([
        publishFile(directory.viewsPath(record.turn), views),
        save && publishFile(directory.savePath(record.turn), save),
      ]);
      // The record goes last, so that it vouches for the other two.
      await publishJson(directory.recordPath(record.turn), record);
    });
  }

  /**
   * Call as a replay opens a turn. Writes its files again unless all can be read, and gives those that could not.
   * A record of format 1 gains the fields that it lacks. */
  async mendTurn(game: Game): Promise<string[]> {
    const { directory } = this;
    const { turn, final } = game.record;
    const record = directory.record(turn);
    const damaged = await unreadable([record, directory.views(turn), final || directory.save(turn)]);
    if (damaged.length > 0) this.turn(game, Promise.resolve());
    else if (isOfFormat1(await record) && turn !== game.manifest.resumedTurn) {
      this.queue(() => publishJson(directory.recordPath(turn), game.record));
    }
    await this.written();
    return damaged;
  }

  openChat(game: Game): void {
    const chat = [...game.openChat];
    this.queue(() => publishJson(this.directory.openChatPath(), chat));
  }

  scoreboard(scoreboard: Scoreboard): void {
    this.queue(() => publishJson(this.directory.scoreboardPath(), scoreboard));
  }

  /** What the seats may still ask for once the barrier is gone. */
  closing(game: Game): void {
    const { directory } = this;
    const closings = game.accounts.map(
      ({ generations, answers, team }): SeatClosing => ({
        generations,
        answers: [...answers],
        messages: team.messages,
      }),
    );
    const observations = SEATS.map((seat) => game.view(seat).observation(0));
    this.queue(() =>
      Promise.all([
        publishJson(directory.closingPath(), closings),
        ...observations.map((seen) => publishJson(directory.lastObservationPath(seen.seat), seen)),
      ]),
    );
  }

  private queue(write: () => Promise<unknown>): void {
    this.writing = this.writing.then(async () => void (await write()));
    this.writing.catch(this.onFailure);
  }
}
