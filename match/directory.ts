import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { zstdDecompress } from 'node:zlib';
import { inBatches } from '../lib/batches.ts';
import { ifPresent } from '../lib/files.ts';
import type { MoveAnswer } from '../seat/move.ts';
import type { ChatMessage, Observation } from '../seat/observation.ts';
import type { PlayerRecord } from '../seat/report.ts';
import { type Role, SEAT_COUNT } from '../seat/seats.ts';
import type { TeamMessage } from '../seat/team.ts';
import type { Generations } from './access.ts';
import { asJson, DamagedFile, readStored, rebuild, unlessMissing } from './damage.ts';
import { type Manifest, parseManifest } from './manifest.ts';
import type { Scoreboard } from './scoreboard.ts';
import type { TurnRecord } from './turn-record.ts';
import { decodeViews, type TurnViews } from './views.ts';

export const turnTag = (turn: number): string => `T${String(turn).padStart(4, '0')}`;
export const saveName = (turn: number): string => `meerkat-${turnTag(turn)}-auto.sav.zst`;

export type ReportedPlayers = Partial<Record<Role, PlayerRecord>>[];

/** What a seat's calls still need once its barrier is gone. */
export interface SeatClosing {
  generations: Generations;
  /** The answers to its last moves, by Idempotency-Key. */
  answers: [key: string, answer: MoveAnswer][];
  messages: TeamMessage[];
}

/** What a match that is resumed on some turn starts from, besides its manifest. */
export interface Past {
  save: Buffer;
  /** Every record up to and including that turn's. */
  records: TurnRecord[];
  views: TurnViews;
}

async function unpackSave(packed: Buffer): Promise<Buffer> {
  const save = await promisify(zstdDecompress)(packed);
  // Node unpacks a truncated file without complaint, so look for the save's last section.
  if (!save.includes('\n[mapimg]')) throw new Error('it is cut short');
  return save;
}

export function parseScoreboard(bytes: Buffer): Scoreboard {
  const scoreboard = asJson<Scoreboard | null>(bytes);
  if (scoreboard?.rank?.length !== SEAT_COUNT) throw new Error('it is no scoreboard');
  return scoreboard;
}

const RECORDS_AT_ONCE = 16;

const upTo = (last: number): number[] => Array.from({ length: last }, (_, index) => index + 1);

/**
 * The files of one match, which outlive its processes and its resource. The manifest and the journal are the truth.
 * A file that follows from them is rebuilt when it is found damaged, where `rebuilds` is set.
 */
export class MatchDirectory {
  readonly root: string;

  private readonly rebuilds: boolean;

  constructor(root: string, { rebuilds = false } = {}) {
    this.root = root;
    this.rebuilds = rebuilds;
  }

  static of(dataDirectory: string, id: string, { rebuilds = true } = {}): MatchDirectory {
    return new MatchDirectory(join(dataDirectory, 'matches', id), { rebuilds });
  }

  path(...parts: string[]): string {
    return join(this.root, ...parts);
  }

  manifestPath = (): string => this.path('match.json');
  journalPath = (): string => this.path('journal.jsonl');
  journalLengthPath = (): string => this.path('journal.length');
  lockPath = (): string => this.path('lock');
  scoreboardPath = (): string => this.path('scoreboard.json');
  reportedPlayersPath = (): string => this.path('players.json');
  recapPath = (): string => this.path('recap.json');
  savePath = (turn: number): string => this.path('saves', saveName(turn));
  recordPath = (turn: number): string => this.path('turns', `${turnTag(turn)}.json`);
  viewsPath = (turn: number): string => this.path('turns', `${turnTag(turn)}.views.zst`);
  lastObservationPath = (seat: number): string => this.path('final', `seat-${seat}.json`);
  closingPath = (): string => this.path('final', 'roles.json');
  openChatPath = (): string => this.path('turns', 'open-chat.json');
  transcriptPath = (seat: number, role: Role): string => this.path('transcripts', `seat-${seat}-${role}.jsonl`);

  /** Undefined until the barrier has started once. */
  manifest(): Promise<Manifest | undefined> {
    return this.onceBegun(() => readStored(this.manifestPath(), (bytes) => parseManifest(String(bytes))));
  }

  /** As of the latest turn's opening. Once it says `done`, it is final and the barrier writes nothing else. */
  scoreboard(): Promise<Scoreboard | undefined> {
    return this.rebuilding(() => this.onceBegun(() => readStored(this.scoreboardPath(), parseScoreboard)));
  }

  /** By seat, who the drivers said they were. */
  reportedPlayers(): Promise<ReportedPlayers> {
    return this.listIfPresent(this.reportedPlayersPath());
  }

  /** Of a Finished match. */
  lastObservation(seat: number): Promise<Observation> {
    return this.derived(this.lastObservationPath(seat), asJson<Observation>);
  }

  /** Of a Finished match, by seat. */
  closings(): Promise<SeatClosing[]> {
    return this.derived(this.closingPath(), asJson<SeatClosing[]>);
  }

  /** What was said on a turn that has no later record, because it is still open or never closed. */
  async chatOfOpenTurn(turn: number): Promise<ChatMessage[]> {
    return (await this.listIfPresent<ChatMessage>(this.openChatPath())).filter((message) => message.turn === turn);
  }

  /** Uncompressed. */
  save(turn: number): Promise<Buffer> {
    return this.derived(this.savePath(turn), unpackSave);
  }

  record(turn: number): Promise<TurnRecord> {
    return this.derived(this.recordPath(turn), asJson<TurnRecord>);
  }

  views(turn: number): Promise<TurnViews> {
    return this.derived(this.viewsPath(turn), decodeViews);
  }

  async records(): Promise<TurnRecord[]> {
    return inBatches(await this.recordedTurns(), RECORDS_AT_ONCE, (turn) => this.record(turn));
  }

  /** Replays a match of an older format, to add to its records what that format left out. False where it may not. */
  async upgradeRecords(): Promise<boolean> {
    if (this.rebuilds) await rebuild('repair', this.root, `${this.path('turns')} is of an older format`);
    return this.rebuilds;
  }

  async past(turn: number): Promise<Past> {
    const records = await Array.fromAsync(upTo(turn), (each) => this.record(each));
    return { save: await this.save(turn), records, views: await this.views(turn) };
  }

  /** From 1 on. Each has a record and views, or should have. */
  async recordedTurns(): Promise<number[]> {
    const { turn = 0, phase } = (await this.scoreboard()) ?? {};
    return upTo(Math.max(turn + Number(phase === 'Finished'), await this.latestTurnOnDisk()));
  }

  /** Ascending. Each has a save, or should have. */
  async resumableTurns(): Promise<number[]> {
    const { turn = 0, phase, resumedTurn = 1 } = (await this.scoreboard()) ?? {};
    const last = phase === 'Finished' ? turn : Math.max(turn, await this.latestTurnOnDisk());
    return upTo(last).slice(resumedTurn - 1);
  }

  /** By the records that are there; 0 with none. */
  async latestTurnOnDisk(): Promise<number> {
    return (await this.turnsIn('turns', /^T(\d+)\.json$/)).at(-1) ?? 0;
  }

  /** Ascending, by the files that are there. */
  savedTurns(): Promise<number[]> {
    return this.turnsIn('saves', /^meerkat-T(\d+)-auto\.sav\.zst$/);
  }

  private derived<Value>(path: string, parse: (bytes: Buffer) => Value | Promise<Value>): Promise<Value> {
    return this.rebuilding(() => readStored(path, parse));
  }

  private async listIfPresent<Item>(path: string): Promise<Item[]> {
    return (await this.rebuilding(() => readStored(path, asJson<Item[]>).catch(unlessMissing))) ?? [];
  }

  private async rebuilding<Value>(read: () => Promise<Value>): Promise<Value> {
    try {
      return await read();
    } catch (error) {
      if (!(this.rebuilds && error instanceof DamagedFile && existsSync(this.journalPath()))) throw error;
      await rebuild('repair', this.root, error.message);
      return read();
    }
  }

  /** For a file that is written before the journal, and so is lost if only the journal is there. */
  private onceBegun<Value>(read: () => Promise<Value>): Promise<Value | undefined> {
    return existsSync(this.journalPath()) ? read() : read().catch(unlessMissing);
  }

  private async turnsIn(folder: string, pattern: RegExp): Promise<number[]> {
    const files = (await ifPresent(readdir(this.path(folder)))) ?? [];
    return files.flatMap((file) => pattern.exec(file)?.slice(1).map(Number) ?? []).sort((a, b) => a - b);
  }
}
