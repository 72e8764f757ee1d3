// What each seat did in each turn, read from the journal without an engine. It holds for every kind of driver.

import { readFile } from 'node:fs/promises';
import { ifPresent } from '../lib/files.ts';
import { parseJsonOrUndefined } from '../lib/json.ts';
import type { ActionResult } from '../seat/move.ts';
import type { Usage } from '../seat/report.ts';
import { type Role, SEATS } from '../seat/seats.ts';
import type { MatchDirectory } from './directory.ts';
import { fileCache } from './file-cache.ts';

/** One action as it was sent, with what came of it. */
export interface LoggedAction extends ActionResult {
  /** Anything at all, if it was refused as malformed. */
  action: unknown;
  /** In a sealed turn, the id under which it was stored. */
  order?: number | undefined;
  /** The further ids of an action that lists several units or cities. Its outcome is their first failure, if any. */
  moreOrders?: number[];
  /** What came of a stored order when the turn closed. `ok` beside it only says that it was accepted. */
  outcome?: ActionResult | 'cancelled';
}

export interface SeatTurn {
  /** Empty in a match of format 1, which kept only the counts. */
  actions: LoggedAction[];
  accepted: number;
  illegal: number;
  /** Between the seat's two roles. */
  messages: { role: Role; text: string }[];
  /** By role, its totals before this turn and at its last report in it. */
  usage: Partial<Record<Role, { before: Usage | undefined; after: Usage }>>;
}

/** The fields of a journal entry that are read here. */
interface Entry {
  type: string;
  turn: number;
  seat?: number;
  role?: Role;
  text?: string;
  usage?: Usage;
  actions?: number;
  illegal?: number;
  log?: LoggedAction[];
  dropped?: number[];
  results?: ActionResult[];
}

/** meerkat's own failure is not the seat's illegal action. */
export const isIllegal = ({ ok, code }: ActionResult): boolean => !ok && code !== 'internal_error';

/** What an action came to in the end. */
export function resultOf({ outcome, ...accepted }: LoggedAction): ActionResult {
  return outcome === 'cancelled'
    ? { ok: true, detail: 'Replaced or cancelled before the turn closed.' }
    : (outcome ?? accepted);
}

export const nothingDone = (): SeatTurn => ({ actions: [], accepted: 0, illegal: 0, messages: [], usage: {} });

/** By seat, then by turn. */
export type SeatLog = Map<number, SeatTurn>[];

type Waiting = { id: number; logged: LoggedAction };

/** Fills in the outcomes that an entry gives, and returns the stored orders that wait after it. */
function noteOutcomes({ log = [], dropped = [], results = [] }: Entry, before: Waiting[]): Waiting[] {
  const added = log.flatMap((logged) =>
    logged.order === undefined ? [] : [logged.order, ...(logged.moreOrders ?? [])].map((id) => ({ id, logged })),
  );
  const all = [...before, ...added];
  const kept = all.filter(({ id }) => !dropped.includes(id));
  for (const { id, logged } of all) if (dropped.includes(id)) logged.outcome = 'cancelled';
  for (const [index, result] of results.entries()) {
    const logged = kept[index]?.logged;
    if (logged && Object(logged.outcome).ok !== false) logged.outcome = result;
  }
  return results.length > 0 ? [] : kept;
}

export async function readSeatLog(directory: MatchDirectory): Promise<SeatLog> {
  const log: SeatLog = SEATS.map(() => new Map());
  const totals = new Map<string, Usage>();
  const waiting = new Map<SeatTurn, Waiting[]>();
  for (const line of (await ifPresent(readFile(directory.journalPath(), 'utf8')))?.split('\n') ?? []) {
    const entry: Entry | undefined = Object(parseJsonOrUndefined(line)).entry;
    const turns = log[entry?.seat ?? -1];
    if (!entry || !turns) continue;
    const done = turns.getOrInsertComputed(entry.turn, nothingDone);
    const { type, seat, role, text, usage } = entry;
    done.actions.push(...(entry.log ?? []));
    waiting.set(done, noteOutcomes(entry, waiting.get(done) ?? []));
    done.accepted += entry.actions ?? 0;
    done.illegal += entry.illegal ?? 0;
    if (role && type === 'message') done.messages.push({ role, text: text ?? '' });
    if (!role || !usage) continue;
    done.usage[role] = { before: (done.usage[role] ?? { before: totals.get(`${seat} ${role}`) }).before, after: usage };
    totals.set(`${seat} ${role}`, usage);
  }
  return log;
}

const recentLogs = fileCache<SeatLog>(4);

/** The same, read again only when the journal has grown. */
export function cachedSeatLog(directory: MatchDirectory): Promise<SeatLog> {
  return recentLogs(directory.journalPath(), () => readSeatLog(directory));
}
