import { appendFile, mkdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { nestsDeeperThan } from '../../lib/json.ts';
import { MatchDirectory } from '../../match/directory.ts';
import { packedTranscriptPath, TranscriptWriter } from '../../match/transcript/file.ts';
import { Transcript } from '../../match/transcript/reader.ts';
import { TranscriptPacker } from '../../match/transcript/references.ts';
import { LIMITS } from '../../seat/limits.ts';
import { inBackground } from '../support/background.ts';
import { END_TURN, saying, startProviders } from '../support/providers/index.ts';
import { scratchDirectory } from '../support/server.ts';
import { ofKind, transcriptOf } from './seating.ts';

const scratch = await scratchDirectory();
afterAll(() => rm(scratch, { recursive: true }));

let count = 0;
function fresh() {
  const directory = new MatchDirectory(join(scratch, `${count++}`));
  const path = packedTranscriptPath(directory, 0, 'defuser');
  return { directory, path, writer: new TranscriptWriter(path), open: () => Transcript.open(directory, 0, 'defuser') };
}
const said = (turn, text) => ({ turn, kind: 'event', text });

test('any request is stored in entries that fit a report, and read back exactly', async () => {
  const paragraph = fc
    .tuple(fc.constantFrom('a', '🦦', '\u0001', '"\n'), fc.constantFrom(1, 150, 300, 40_000))
    .map(([unit, times]) => unit.repeat(times));
  const text = fc.array(paragraph, { maxLength: 4 }).map((paragraphs) => paragraphs.join('\n\n'));
  const deep = Array(20)
    .fill()
    .reduce((inner) => [inner], 1);
  const value = fc.oneof(
    text,
    fc.jsonValue({ maxDepth: 2 }),
    fc.constantFrom({ $text: ['1-a.text'] }, { $json: 1 }, deep),
  );
  const body = fc.record({ tools: value, messages: fc.array(fc.record({ content: value }), { maxLength: 3 }) });
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(text, body), { minLength: 1, maxLength: 3 }), async (turns) => {
      const { writer, open } = fresh();
      const packer = new TranscriptPacker((plain) => plain);
      for (const [turn, [text, body]] of turns.entries()) {
        const entries = [
          ...packer.pack(turn, { kind: 'prompt', text }),
          ...packer.pack(turn, { kind: 'request', body }),
        ];
        const unfit = (entry) =>
          Buffer.byteLength(JSON.stringify(entry)) > LIMITS.bodyBytes - 8192 ||
          nestsDeeperThan({ transcript: [entry] }, LIMITS.bodyNesting);
        expect(entries.some(unfit)).toBe(false);
        await writer.append(entries, turn);
      }
      const transcript = await open();
      const read = turns.map((_, turn) => transcript.turn(turn).map(({ text, body }) => text ?? body));
      expect(JSON.stringify(read) === JSON.stringify(turns)).toBe(true);
    }),
    { seed: 5, numRuns: 40 },
  );
});

test('a crash loses only the frame that it tore, and a request that is sent again counts once', async () => {
  const { writer, path, open } = fresh();
  await writer.append([said(1, 'first')], 1, 'a');
  await appendFile(path, (await readFile(path)).subarray(0, -3));
  expect([...(await open()).entries()]).toEqual([said(1, 'first')]);

  const restarted = new TranscriptWriter(path);
  await restarted.append([said(1, 'first, again')], 1, 'a');
  await restarted.append([said(2, 'second')], 2, 'a');
  expect([...(await open()).entries()]).toEqual([said(1, 'first, again'), said(2, 'second')]);
});

test('one turn is read without unpacking the others, and damage to one is named there', async () => {
  const { writer, path, open } = fresh();
  await writer.append([said(1, 'first')], 1);
  const { size } = await stat(path);
  await writer.append([said(2, 'second')], 2);
  const bytes = await readFile(path);
  await writeFile(path, bytes.fill(0, size - 8, size));
  const transcript = await open();
  expect(transcript.turn(2)).toEqual([said(2, 'second')]);
  expect(transcript.turn(1)).toEqual([said(1, expect.stringContaining('damaged'))]);
});

test("format 1's plain lines still open, whole or by turn", async () => {
  const { directory, open } = fresh();
  const entries = [said(1, 'one'), said(12, 'says "turn":1'), { said: 'no turn', inner: { turn: 1 } }, said(1, 'late')];
  await mkdir(directory.path('transcripts'), { recursive: true });
  await writeFile(
    directory.transcriptPath(0, 'defuser'),
    `${entries.map((entry) => JSON.stringify(entry)).join('\n')}\n{"turn":1,"torn`,
  );
  const transcript = await open();
  expect([[...transcript.entries()], transcript.turn(1)]).toEqual([entries, [entries[0], entries[3]]]);
});

test('after Ctrl-C the transcripts hold every refusal and every request, and repeated text only once', async () => {
  const reply = (request) => {
    if (request.turn === 12 && request.step > 0) void play.stop('SIGINT');
    return saying(request, { actions: [{ type: 'dance' }, ...(request.step > 0 ? [END_TURN] : [])] });
  };
  const providers = await startProviders({ reply });
  const data = join(scratch, 'data');
  const challengers = ['openai/a', 'anthropic/b', 'google/c'];
  const play = inBackground(
    ['play', '--challengers', `${challengers}`, '--no-check', '--no-render', '--data', data],
    providers.env,
  );
  await play.ended.finally(providers.close);

  const directory = MatchDirectory.of(data, /--resume (\w+)/.exec(play.stderr)[1]);
  const journal = (await readFile(directory.journalPath(), 'utf8'))
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line).entry);
  for (const [seat, challenger] of challengers.entries()) {
    const transcript = await transcriptOf(directory, seat);
    const illegal = journal.reduce((sum, entry) => sum + (entry.seat === seat ? (entry.illegal ?? 0) : 0), 0);
    expect(illegal).toBeGreaterThanOrEqual(22);
    expect(ofKind(transcript, 'result').flatMap(({ results = [] }) => results.filter(({ ok }) => !ok))).toHaveLength(
      illegal,
    );

    const sent = providers.requests.filter(({ model }) => challenger.endsWith(`/${model}`)).map(({ sent }) => sent);
    expect(
      ofKind(transcript, 'request')
        .slice(0, sent.length)
        .map(({ body }) => JSON.stringify(body)),
    ).toEqual(sent);
    const stored = JSON.stringify([...(await Transcript.open(directory, seat, 'defuser')).entries()]);
    expect(stored.split('## The goal')).toHaveLength(2);
    expect(stored.split('Turn 5 of')).toHaveLength(2);
    expect((await stat(packedTranscriptPath(directory, seat, 'defuser'))).size).toBeLessThan(sent.join('').length / 8);
  }
});
