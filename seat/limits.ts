import { HTTP_LIMITS } from '../lib/http-limits.ts';

/** Every stated limit. Each is above real use; past it a request is refused quickly. */
export const LIMITS = {
  ...HTTP_LIMITS,
  actionsPerMove: 500,
  actionsPerTurn: 2000,
  idsPerAction: 100,
  /** Moves and team messages of one turn that restart the seat's deadline. */
  clockRestartsPerTurn: 100,
  challengerLength: 200,
  cityNameLength: 40,
  chatLength: 500,
  chatPerTurn: 20,
  noteLength: 1000,
  notesKept: 10,
  notesPerTurn: 20,
  reportsPerTurn: 1000,
  /** A record is copied into every seat that it plays, and a match's spec must fit an environment variable. */
  playerRecordBytes: 8 * 1024,
  teamMessageLength: 8000,
  teamMessagesPerTurn: 100,
  syncExchangesPerTurn: 8,
  /** Before compression. */
  transcriptBytesPerRole: 256 * 1024 * 1024,

  openRequestsPerRole: 32,

  turns: 5000,
} as const;
