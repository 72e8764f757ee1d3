import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { PROGRAM } from '../../lib/package.ts';
import { example } from '../docs/examples.ts';
import { END_TURN, rowOf, startMatch } from '../support/barrier.ts';

const run = promisify(execFile);

let match;
let solo;
let defuser;
let expert;

/** Starts the server from the configuration in the docs. */
async function connect(token, url = match.url) {
  const { args, env } = JSON.parse(example('docs/agent.md', 'mcpServers')).mcpServers.meerkat;
  writeFileSync(join(match.dataDirectory, env.MEERKAT_TOKEN_FILE), `${token}\n`);
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [PROGRAM, ...args],
      env: { ...env, MEERKAT_URL: url },
      cwd: match.dataDirectory,
    }),
  );
  return client;
}

const call = (client, name, input = {}) => client.callTool({ name, arguments: input });
async function textOf(...request) {
  const { isError, content } = await call(...request);
  expect(isError, content[0].text).toBeFalsy();
  return content[0].text;
}
const toolsOf = async (client) => (await client.listTools()).tools.map(({ name }) => name).join(' ');

beforeAll(async () => {
  const protocols = { defuser: { includeManual: false, allowLottery: true }, expert: {} };
  match = await startMatch({
    turns: 2,
    seats: [{ challenger: 'solo' }, { challenger: 'team', protocols }, { challenger: 'python' }],
  });
  solo = await connect(match.tokens[0]);
  defuser = await connect(match.tokens[1]);
  expert = await connect(await match.tokenFor({ seat: 1, role: 'expert' }));
});
afterAll(async () => {
  await Promise.all([solo, defuser, expert].map((client) => client?.close()));
  await match?.stop();
});

test('each role is offered the tools and the manual that its protocol allows', async () => {
  expect(await toolsOf(solo)).toBe('manual move observe picture map city path rules');
  expect(await toolsOf(defuser)).toBe('manual move observe picture map city path read_messages send_message');
  expect(await toolsOf(expert)).toBe('manual rules read_messages send_message');
  expect(await textOf(solo, 'manual')).toMatch(/winner-take-all.*## Actions.*## The game/s);
  expect(await textOf(defuser, 'manual')).not.toContain('## The game');
  expect(solo.getInstructions()).toContain('end_turn');
});

test("move's schema holds each allowed action", async () => {
  const typesOf = async (client) => {
    const { inputSchema } = (await client.listTools()).tools.find(({ name }) => name === 'move');
    return inputSchema.properties.actions.items.anyOf.map(({ properties }) => properties.type.const);
  };
  expect(await typesOf(solo)).toEqual(expect.arrayContaining(['found_city', 'propose_treaty', 'end_turn']));
  expect(await typesOf(solo)).not.toContain('lottery');
  expect(await typesOf(defuser)).toContain('lottery');
});

test('a seat founds a city from what it reads, and a malformed action stops nothing', async () => {
  const [, unit, x, y] = (await textOf(solo, 'observe')).match(/^(\d+) .*Settlers@(\d+),(\d+)/m).map(Number);
  const actions = [{ type: 'fly' }, { type: 'found_city', unit, name: 'Ur' }];
  const [, id] = (await textOf(solo, 'move', { turn: 1, actions })).match(/^1\. refused: .*\n2\. ok.*\(city (\d+)\)/);
  expect(await textOf(solo, 'city', { id: Number(id) })).toContain(`"Ur"@${x},${y}`);
  expect(await textOf(solo, 'map', { x, y, radius: 1 })).toMatch(new RegExp(`^y${y} `, 'm'));
  const [other] = (await match.observe(0)).units;
  expect(await textOf(solo, 'path', { unit: other.id, x, y })).toBe(`Unit ${other.id} is there already.`);
  expect(await textOf(solo, 'rules', { name: 'Phalanx' })).toContain('defense 2');
  const [picture] = (await call(solo, 'picture', { width: 200, height: 100 })).content;
  expect(Buffer.from(picture.data, 'base64').readUInt32BE(16)).toBe(200);
});

test("a refusal is a tool error in the server's words", async () => {
  expect(await call(solo, 'move', { turn: 9, actions: [END_TURN] })).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining('it is turn 1') }],
  });
});

test('a team exchanges messages', async () => {
  const reading = textOf(expert, 'read_messages');
  await textOf(defuser, 'send_message', { text: 'Where do I settle?' });
  expect(await reading).toBe('1. turn1 defuser: "Where do I settle?"\nTurn 1. You may write.');
  await textOf(expert, 'send_message', { text: 'Here.' });
  expect(await textOf(defuser, 'read_messages', { after: 1 })).toMatch(/^2\. turn1 expert: "Here\."/);
});

test("MCP clients and the docs' Python driver play the match to its end", async () => {
  async function pass(client) {
    while (!(await textOf(client, 'observe')).includes('The match is over')) {
      await textOf(client, 'move', { actions: [END_TURN] });
    }
  }
  const env = { PATH: process.env.PATH, MEERKAT_URL: match.url, MEERKAT_TOKEN: match.tokens[2] };
  await Promise.all([
    pass(solo),
    pass(defuser),
    run('python3', ['-c', example('docs/agent.md', 'import json')], { env }),
  ]);
  expect(rowOf(await match.status(), 0)).toMatchObject({ actions: 1, illegal: 1 });
  expect(rowOf(await match.status(), 2)).toMatchObject({ cities: 1, dnf: false });
});

test('in a sealed match the manual and the tools say so, and a move is stored', async () => {
  await using sealed = await startMatch({ turnMode: 'sealed' });
  const client = await connect(sealed.tokens[0], sealed.url);
  onTestFinished(() => client.close());
  expect(await textOf(client, 'manual')).toContain('## Sealed turns');
  expect(JSON.stringify(await client.listTools())).toContain('"cancel"');
  const actions = [{ type: 'research', tech: 'Pottery' }];
  expect(await textOf(client, 'move', { actions })).toContain('1. ok (stored as order 1)');
  expect(await textOf(client, 'observe')).toContain('# Your stored orders\n1. research "Pottery"');
});

test('a seat sleeps, and then reads why it woke and what has changed', async () => {
  await using alone = await startMatch({ seats: [{ challenger: 'sleeper' }] });
  const client = await connect(alone.tokens[0], alone.url);
  onTestFinished(() => client.close());
  await textOf(client, 'observe');
  const unit = (await alone.observe(0)).units.map(({ id }) => id);
  const actions = [
    { type: 'sentry', unit },
    { type: 'research', tech: 'Pottery' },
    { type: 'end_turn', sleep: 2 },
  ];
  await textOf(client, 'move', { actions });
  const text = await textOf(client, 'observe', { since: 1 });
  expect(text).toMatch(/^Turn 4 of .* Changes since turn 1\./);
  expect(text).toContain('# Woken from the sleep begun on turn 1');
});

test('a bad token ends the command with the cause', async () => {
  const env = { MEERKAT_URL: match.url, MEERKAT_TOKEN: 'wrong' };
  await expect(run(process.execPath, [PROGRAM, 'mcp'], { env })).rejects.toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^meerkat: .*token.*\n$/),
  });
});
