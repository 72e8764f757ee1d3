import { readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { readJournal } from '../../engine-image/barrier/journal.ts';
import { playersIn } from '../../engine-image/barrier/reported-players.ts';
import { MatchDirectory } from '../../match/directory.ts';
import { fingerprint } from '../../match/profile/fingerprint.ts';
import { inBackground } from '../support/background.ts';
import { rowOf } from '../support/barrier.ts';
import { FAULTS, faultyStandIn, KEY, startProviders } from '../support/providers/index.ts';
import { meerkat, scratchDirectory, startServer } from '../support/server.ts';
import { modelProfile } from './profiles.ts';
import { ending, note, ofKind, script, transcriptOf } from './seating.ts';

const server = await startServer({ render: false });
afterAll(() => server.stop());

const driverEnv = (providers, token, profile) => ({
  ...providers.env,
  MEERKAT_LOG_LEVEL: 'info',
  MEERKAT_URL: server.url,
  MEERKAT_TOKEN: token,
  MEERKAT_PROFILE: JSON.stringify(profile),
});

describe('six model drivers, one of them a team, each in its own process and meeting every fault', () => {
  const seated = [
    ['openai', 'tool'],
    ['anthropic', 'tool'],
    ['google', 'tool'],
    ['openrouter', 'native'],
    ['vllm', 'prompted'],
    ['ollama', 'none'],
  ];
  const profiles = seated.map(([provider, structuredOutput]) =>
    modelProfile(
      { playerName: provider, structuredOutput, modelSettings: { timeout: 2 } },
      { provider, name: `${provider}-model`, prices: { input: 1, output: 2 } },
    ),
  );
  const turnOf = (fault) => Object.keys(FAULTS).indexOf(fault) + 1;
  let [providers, created, runs, scoreboard] = [];
  const requestsOf = (seat, fault) =>
    providers.requests.filter(({ model, turn }) => model === profiles[seat].spec.model.name && turn === turnOf(fault));

  beforeAll(async () => {
    const faulty = faultyStandIn(Object.keys(FAULTS));
    // A provider that repeats the credentials in its errors and its answers.
    const careless = script({ fail: 'badRequest', detail: `bad request from ${KEY}` }, () => ({
      text: `Your key is ${KEY} and your token is ${created.seats[0].expertToken}`,
    }));
    const reply = (request) =>
      (request.role === 'expert' && request.present.includes('turn1 ') ? careless : faulty)(request);
    providers = await startProviders({ reply });
    created = await server.create({
      seed: 11,
      turns: Object.keys(FAULTS).length,
      challengers: seated.map(([provider]) => provider),
      protocols: [{ defuser: {}, expert: {} }, null, null, null, null, null],
    });
    const roles = [
      ...created.seats.map(({ token }, seat) => [token, profiles[seat]]),
      [created.seats[0].expertToken, modelProfile()],
    ];
    runs = await Promise.all(
      roles.map(([token, profile]) => meerkat(['drive'], { env: driverEnv(providers, token, profile) })),
    );
    scoreboard = await server.untilDone(created.match);
  });
  afterAll(() => providers.close());

  test('finish the match with cities founded, and exit 0', () => {
    expect(runs.map(({ code }) => code)).toEqual([0, 0, 0, 0, 0, 0, 0]);
    expect(scoreboard.phase).toBe('Finished');
    for (const row of scoreboard.rank) expect([row.dnf, row.cities > 0]).toEqual([false, true]);
    expect(scoreboard.rank.find(({ seat }) => seat === 0).reported.expert.calls).toBeGreaterThan(0);
  });

  test('tell the failures apart', () => {
    for (const { reported } of scoreboard.rank) {
      expect(reported.defuser.failures).toMatchObject({
        truncation: 1,
        refusal: 1,
        parseFailure: 1,
        contextOverflow: 1,
      });
      // A loaded machine may add a hang of its own.
      expect(reported.defuser.failures.outage).toBeGreaterThanOrEqual(6);
    }
  });

  test('wait as long as they are asked to, and then send the same request', () => {
    for (const seat of seated.keys()) {
      const [refused, repeated] = requestsOf(seat, 'rateLimit');
      expect(repeated.at - refused.at).toBeGreaterThanOrEqual(FAULTS.rateLimit.retryAfter * 1000);
      expect(repeated.body).toEqual(refused.body);
    }
  });

  test('cut back a conversation that overflows', () => {
    const [tooLong, shorter] = requestsOf(1, 'contextOverflow');
    expect(tooLong.messages.length).toBeGreaterThan(1);
    expect(shorter.messages).toHaveLength(1);
  });

  test('have their players, usage and transcripts in the recap', async () => {
    const { body } = await server.call('GET', `/bench/matches/${created.match}/recap`);
    const { player, usage, transcript } = body.seats[1].reportedByDriver.defuser;
    expect(player).toMatchObject({ fingerprint: fingerprint(profiles[1]), capabilities: { structuredOutput: 'tool' } });
    expect(usage.costUsd).toBeCloseTo((usage.inputTokens + 2 * usage.outputTokens) / 1e6, 9);
    expect(transcript).toBe('transcripts/seat-1-defuser.jsonl');

    const linesAt = async (query) =>
      (await server.call('GET', `/bench/matches/${created.match}/${transcript}${query}`)).body
        .trimEnd()
        .split('\n')
        .map((line) => JSON.parse(line));
    expect(ofKind(await linesAt(''), 'answer')).toHaveLength(usage.calls);
    expect(ofKind(await linesAt(`?turn=${turnOf('refusal')}`), 'request').map(({ body }) => body)).toEqual(
      requestsOf(1, 'refusal').map(({ body }) => body),
    );
  });

  test('have their players rebuilt from the journal', async () => {
    const directory = MatchDirectory.of(server.dataDirectory, created.match);
    expect(playersIn((await readJournal(directory)).entries)).toEqual(await directory.reportedPlayers());
    expect((await directory.reportedPlayers())[0].expert.name).toBe('sol');
  });

  test('put no key or token in a prompt, a log or a stored file', async () => {
    const files = await readdir(join(server.dataDirectory, 'matches', created.match), {
      recursive: true,
      withFileTypes: true,
    });
    const stored = files
      .filter(({ name }) => /\.jsonl?$/.test(name))
      .map((file) => readFile(join(file.parentPath, file.name)));
    const everything = [
      ...providers.requests.map(({ body }) => JSON.stringify(body)),
      ...runs.flatMap(({ stdout, stderr }) => [stdout, stderr]),
      ...(await Promise.all(stored)),
      JSON.stringify(await transcriptOf(MatchDirectory.of(server.dataDirectory, created.match), 0, 'expert')),
      server.log(),
    ].join('\n');
    const secrets = [KEY, created.seats[0].expertToken, ...created.seats.map(({ token }) => token)];
    expect(secrets.filter((secret) => everything.includes(secret))).toEqual([]);
    expect(runs.at(-1).stderr).toContain('bad request from [key]');
    expect(everything).toContain('Your key is [key] and your token is [token]');
  });
});

test('a driver with an unknown model exits with the cause; a killed one carries on with its notes and spent budget, the call under way included', async () => {
  const { match, seats } = await server.create({ seed: 11, turns: 5, challengers: ['sol'] });
  let first;
  const kill = () => {
    void first.stop('SIGKILL');
    return { fail: 'hang' };
  };
  const providers = await startProviders({ reply: script((request) => ending(request, note('go north')), kill) });
  const env = driverEnv(providers, seats[0].token, modelProfile({ usageLimits: { requests: 4 } }));
  const misnamed = await meerkat(['drive'], {
    env: driverEnv(providers, seats[0].token, modelProfile({}, { name: 'unknown-1' })),
  });
  expect(misnamed).toMatchObject({ code: 1, stderr: expect.stringMatching(/unknown-1.*check the model's name/) });
  providers.requests.length = 0;

  first = inBackground(['drive'], env);
  await first.ended;
  const second = await meerkat(['drive'], { env });
  await providers.close();

  expect(second.code).toBe(0);
  expect(providers.requests.map(({ turn }) => turn)).toEqual([1, 2, 2, 3]);
  expect(providers.requests[2].present).toContain('turn1 "go north"');
  const row = rowOf(await server.untilDone(match), 0);
  expect(row).toMatchObject({
    dnfCause: 'forfeit',
    dnfTurn: 4,
    reported: { defuser: { calls: 4, estimatedCalls: 1 } },
  });
  expect(
    (await transcriptOf(MatchDirectory.of(server.dataDirectory, match), 0)).filter(({ kind }) => kind === 'answer'),
  ).toHaveLength(3);
});

describe('meerkat play', () => {
  let [providers, data] = [];
  const play = (challengers, env = {}) =>
    meerkat(['play', '--challengers', challengers, '--turns', '2', '--no-render', '--json', '--data', data], {
      env: { ...providers.env, ...env },
    });
  beforeAll(async () => {
    [providers, data] = await Promise.all([startProviders(), scratchDirectory()]);
  });
  afterAll(() => Promise.all([providers.close(), rm(data, { recursive: true })]));

  test('reports a missing key or an unknown model before any match starts', async () => {
    const [noKey, noModel] = await Promise.all([
      play('anthropic/claude-y', { ANTHROPIC_API_KEY: '' }),
      play('google/unknown'),
    ]);
    expect(noKey).toMatchObject({ code: 1, stderr: expect.stringContaining('set ANTHROPIC_API_KEY') });
    expect(noModel).toMatchObject({ code: 1, stderr: expect.stringContaining('models/unknown is not found') });
    expect(await readdir(data)).not.toContain('matches');
  });

  test('seats models by name', async () => {
    const { code, stdout, stderr } = await play('openrouter/openai/gpt-x,anthropic/claude-y,scripted');
    expect(code).toBe(0);
    expect(stderr).toMatch(/anthropic\/claude-y can play: .* took 2 calls/);
    const rows = JSON.parse(stdout).rank.toSorted((a, b) => a.seat - b.seat);
    expect(
      rows.slice(0, 3).map(({ challenger, dnf, reported }) => [challenger, dnf, reported?.defuser?.calls]),
    ).toEqual([
      ['openrouter/openai/gpt-x', false, 4],
      ['anthropic/claude-y', false, 4],
      ['scripted', false, undefined],
    ]);
  });
});
