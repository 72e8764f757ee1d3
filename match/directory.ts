import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { zstdDecompress } from 'node:zlib';
import { ifPresent, readJson } from '../lib/files.ts';
import type { ChatMessage, Observation } from '../seat/observation.ts';
import type { PlayerRecord } from '../seat/report.ts';
import type { Role } from '../seat/seats.ts';
import type { Manifest } from './manifest.ts';
import { parseManifest } from './manifest.ts';
import type { Scoreboard } from './scoreboard.ts';
import type { TurnRecord } from './turn-record.ts';
import { decodeViews, type TurnViews } from './views.ts';

export const turnTag = (turn: number): string => `T${String(turn).padStart(4, '0')}`;
export const saveName = (turn: number): string => `meerkat-${turnTag(turn)}-auto.sav.zst`;

/** What a match that is resumed on some turn starts from, besides its manifest. */
export interface Past {
  save: Buffer;
  /** Every record up to and including that turn's. */
  records: TurnRecord[];
  views: TurnViews;
}

/** The files of one match, which outlive its processes and its resource. */
export class MatchDirectory {
  readonly root: string;

  constructor(root: string) {
    this.root = root;
  }

  static of(dataDirectory: string, id: string): MatchDirectory {
    return new MatchDirectory(join(dataDirectory, 'matches', id));
  }

  path(...parts: string[]): string {
    return join(this.root, ...parts);
  }

  manifestPath = (): string => this.path('match.json');
  journalPath = (): string => this.path('journal.jsonl');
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
  async manifest(): Promise<Manifest | undefined> {
    return ifPresent(readFile(this.manifestPath(), 'utf8').then(parseManifest));
  }

  /** As of the latest turn's opening. Once it says `done`, it is final and the barrier writes nothing else. */
  scoreboard(): Promise<Scoreboard | undefined> {
    return ifPresent(readJson(this.scoreboardPath()));
  }

  /** By seat, who the drivers said they were. */
  async reportedPlayers(): Promise<Partial<Record<Role, PlayerRecord>>[]> {
    return (await ifPresent(readJson<Partial<Record<Role, PlayerRecord>>[]>(this.reportedPlayersPath()))) ?? [];
  }

  lastObservation(seat: number): Promise<Observation | undefined> {
    return ifPresent(readJson(this.lastObservationPath(seat)));
  }

  /** What was said on a turn that has no later record, because it is still open or never closed. */
  async chatOfOpenTurn(turn: number): Promise<ChatMessage[]> {
    const chat = await ifPresent(readJson<ChatMessage[]>(this.openChatPath()));
    return chat?.filter((message) => message.turn === turn) ?? [];
  }

  /** Uncompressed. It throws if the file fails its checksum or is cut short. */
  async save(turn: number): Promise<Buffer> {
    const save = await promisify(zstdDecompress)(await readFile(this.savePath(turn)));
    // Node unpacks a truncated file without complaint, so look for the save's last section.
    if (!save.includes('\n[mapimg]')) throw new Error('it is cut short');
    return save;
  }

  /** Ascending. Each has a record and views. */
  recordedTurns(): Promise<number[]> {
    return this.turnsIn('turns', /^T(\d+)\.json$/);
  }

  /** Ascending. A match can be resumed from each. */
  savedTurns(): Promise<number[]> {
    return this.turnsIn('saves', /^meerkat-T(\d+)-auto\.sav\.zst$/);
  }

  async resumableTurns(): Promise<number[]> {
    const recorded = new Set(await this.recordedTurns());
    return (await this.savedTurns()).filter((turn) => recorded.has(turn));
  }

  async past(turn: number): Promise<Past> {
    const records: TurnRecord[] = [];
    for (let each = 1; each <= turn; each++) records.push(await this.record(each));
    return { save: await this.save(turn), records, views: await this.views(turn) };
  }

  record(turn: number): Promise<TurnRecord> {
    return readJson(this.recordPath(turn));
  }

  async views(turn: number): Promise<TurnViews> {
    return decodeViews(await readFile(this.viewsPath(turn)));
  }

  private async turnsIn(folder: string, pattern: RegExp): Promise<number[]> {
    const files = (await ifPresent(readdir(this.path(folder)))) ?? [];
    return files.flatMap((file) => pattern.exec(file)?.slice(1).map(Number) ?? []).sort((a, b) => a - b);
  }
}
