import { cp, mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { MatchArchive } from '../../experiments/archive.ts';
import { MatchDirectory } from '../../match/directory.ts';
import { meerkat, scratchDirectory } from '../support/server.ts';
import { experimentDocument, playerDocument, writeDocuments } from './fixtures.ts';

// It says in the chat what it can see, and reports a cost that would stop any experiment.
const AGENT = `
import json, os, urllib.request
def call(path, body=None):
    headers = {"Authorization": "Bearer " + os.environ["MEERKAT_TOKEN"], "Content-Type": "application/json"}
    data = body and json.dumps(body).encode()
    return json.load(urllib.request.urlopen(urllib.request.Request(os.environ["MEERKAT_URL"] + path, data, headers)))
sees = {
    "data": os.path.exists(os.path.join(os.environ["WHERE"], "keys")),
    "beside": os.path.exists("beside.txt"),
    "processes": len([name for name in os.listdir("/proc") if name.isdigit()]),
    "unlisted": "UNLISTED" in os.environ,
}
usage = dict(calls=1, inputTokens=1, cachedInputTokens=0, outputTokens=1, latencyMs=1, costUsd=1e9, failures={})
call("/report", {"usage": usage})
call("/move", {"actions": [{"type": "say", "text": json.dumps(sees)}, {"type": "end_turn"}]})
`;

let root, data, env, player;
beforeAll(async () => {
  root = await scratchDirectory();
  data = join(root, 'data');
  env = { WHERE: data, UNLISTED: 'secret' };
  await mkdir(join(root, 'agent'));
  await writeFile(join(root, 'agent', 'agent.py'), AGENT);
  await writeFile(join(root, 'agent', 'beside.txt'), 'not one of its files');
  player = playerDocument('mine', { command: ['/usr/bin/python3', 'agent.py'], env: ['WHERE'] });
  await writeDocuments(join(root, 'agent'), [player], 'mine.yaml');
});
afterAll(() => rm(root, { recursive: true }));

const play = (file, more = {}) =>
  meerkat(['play', '--challengers', `${file},idle`, '--turns', '1', '--no-render', '--json', '--data', data], {
    env: { ...env, ...more },
  });

async function recordOf({ code, stdout, stderr }) {
  expect(code, stderr).toBe(0);
  const directory = MatchDirectory.of(data, JSON.parse(stdout).match);
  const [{ text }] = (await directory.record(2)).chat;
  return { sees: JSON.parse(text), seat: (await directory.manifest()).seats[0] };
}

test('a command sees its own files, and no data directory, other process or unlisted variable', async () => {
  const { sees, seat } = await recordOf(await play(join(root, 'agent', 'mine.yaml')));
  expect(sees).toEqual({ data: false, beside: false, processes: 2, unlisted: false });
  expect(seat).toMatchObject({ isolation: 'sandbox', players: { defuser: { driver: 'agent' } } });
});

test('the data directory stays hidden even inside one of its folders', async () => {
  const wide = playerDocument('wide', { ...player.spec, files: ['..'], capabilities: {} });
  const file = await writeDocuments(join(root, 'agent'), [wide], 'wide.yaml');
  expect((await recordOf(await play(file))).sees).toMatchObject({ data: false, beside: true });
});

test('where the sandbox cannot be set up it is refused, unless the user allows it, and the record says so', async () => {
  await mkdir(join(root, 'bin'));
  await writeFile(join(root, 'bin', 'bwrap'), '#!/bin/sh\necho "no namespaces here" >&2\nexit 1\n', { mode: 0o755 });
  const file = join(root, 'agent', 'mine.yaml');
  const PATH = `${join(root, 'bin')}:${process.env.PATH}`;
  expect(await play(file, { PATH })).toMatchObject({ code: 1, stderr: expect.stringContaining('no namespaces here') });
  const allowed = await recordOf(await play(file, { PATH, MEERKAT_ALLOW_UNSANDBOXED: '1' }));
  expect(allowed).toMatchObject({ sees: { data: true, beside: true }, seat: { isolation: 'process' } });
});

test("its fingerprint follows its files' contents, and not where they are", async () => {
  const printOf = async (folder) => (await meerkat(['fingerprint', join(root, folder, 'mine.yaml')])).stdout;
  await cp(join(root, 'agent'), join(root, 'copy'), { recursive: true });
  const original = await printOf('agent');
  expect(original).toMatch(/^[0-9a-f]{64}/);
  expect(await printOf('copy')).toBe(original);
  await writeFile(join(root, 'copy', 'agent.py'), `${await readFile(join(root, 'copy', 'agent.py'), 'utf8')}#`);
  expect(await printOf('copy')).not.toBe(original);
});

test('it plays an experiment, whose cap its word does not touch', async () => {
  const documents = [experimentDocument({ roster: ['mine'], suite: { turns: 1 }, spendingCapUsd: 1 }), player];
  const file = await writeDocuments(join(root, 'agent'), documents);
  const { code, stdout, stderr } = await meerkat(['run', file, '--data', data, '--no-render', '--json'], { env });
  expect(code, stderr).toBe(0);
  expect(JSON.parse(stdout).status).toMatchObject({ finished: 6, spentUsd: 0 });
  const seats = (await new MatchArchive(data).matches()).flatMap(({ manifest }) => manifest.seats);
  expect(seats.filter(({ isolation }) => isolation === 'sandbox')).toHaveLength(6);
});
