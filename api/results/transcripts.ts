import { basename } from 'node:path';
import { Readable } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import type { RouterContext } from '@koa/router';
import * as z from 'zod';
import { Refusal } from '../../lib/refusal.ts';
import { parseOrRefuse } from '../../lib/validation.ts';
import type { MatchDirectory } from '../../match/directory.ts';
import type { StoredEntry } from '../../match/transcript/entries.ts';
import { Transcript } from '../../match/transcript/reader.ts';
import { ROLES, SEATS } from '../../seat/seats.ts';

export const transcriptQuerySchema = z.object({
  turn: z.coerce.number().int().min(0).optional().describe('That turn alone, with each request in full.'),
});

/** Gives way after each line, so that a long transcript holds up no seat. */
async function* jsonLines(entries: Iterable<StoredEntry>): AsyncGenerator<string> {
  for (const entry of entries) {
    yield `${JSON.stringify(entry)}\n`;
    await setImmediate();
  }
}

/** Answers with the transcript that the path names, as JSON lines, however it is stored. */
export async function sendTranscript(ctx: RouterContext, directory: MatchDirectory): Promise<void> {
  const { turn } = parseOrRefuse(transcriptQuerySchema, ctx.query, 'the query');
  const roles = SEATS.flatMap((seat) => ROLES.map((role) => ({ seat, role })));
  const named = roles.find(({ seat, role }) => basename(directory.transcriptPath(seat, role)) === ctx.params.file);
  if (!named)
    throw new Refusal(404, 'a transcript is named like seat-0-defuser.jsonl; the recap lists those that exist');
  const transcript = await Transcript.open(directory, named.seat, named.role);
  if (!transcript) throw new Refusal(404, `this match has no ${ctx.params.file}`);
  ctx.set('X-Content-Type-Options', 'nosniff');
  ctx.body = Readable.from(jsonLines(turn === undefined ? transcript.entries() : transcript.turn(turn)));
  ctx.type = 'text/plain; charset=utf-8';
}
