import { rm, symlink } from 'node:fs/promises';
import { describe, test } from 'vitest';
import { example } from '../docs/examples.ts';
import { connectApi } from './support/api.ts';
import {
  apply,
  conditionOf,
  directoryOf,
  kubectl,
  matchPod,
  NAMESPACE,
  reasonOf,
  resource,
  run,
  seatSecret,
  secret,
  statusOf,
} from './support/cluster.ts';

const match = (spec, name = 'refused') => resource('Match', name, { scenario: 'arena-short', render: false, ...spec });
const seated = (seat, name = undefined) => match({ seats: [{ challenger: 'x', ...seat }] }, name);
const player = (capabilities) =>
  resource('Player', 'refused', { policy: 'idle', capabilities: { playerName: 'x', ...capabilities } });
const suite = { name: 'x', scenario: 'arena-short', seeds: [1], pairing: 'with_self' };

describe('the API server refuses', () => {
  test.for([
    [match({ seats: Array(7).fill({ challenger: 'x' }) }), 'spec.seats: Too many'],
    [match({ resume: { match: '0123456789abcdef' } }), 'exactly one of scenario, customScenario and resume'],
    [match({ turn_deadline: 5 }), 'unknown field "turn_deadline"'],
    [seated({ driver: { policy: 'idle', image: 'x' } }), 'exactly one of policy, player and image'],
    [seated({ driver: { policy: 'idle', credentials: 'x' } }), 'credentials go with image'],
    [seated({ challenger: 'AI-Anchor', driver: { policy: 'idle' } }), 'the engine plays ai-anchor'],
    [seated({ expertDriver: { policy: 'idle' } }), 'an expertDriver needs a team'],
    [seated({ protocols: { expert: { communicationStyle: 'async' } } }), 'both roles need one style'],
    [seated({ protocols: { defuser: { playingAlone: true }, expert: {} } }), 'defuser.playingAlone'],
    [player({ thinking: 'thinking-out-loud' }), 'capabilities.structuredOutput'],
    [player({ structuredOutput: 'prompted', includeSchema: false }), 'capabilities.includeSchema'],
    [player({ locations: 'normalised' }), 'need a positive coordinateScale'],
    [player({ coordinateScale: 1000 }), 'have no scale'],
    [resource('Experiment', 'x', { roster: ['a'], suite: { ...suite, expert: { playingAlone: true } } }), 'play alone'],
    [resource('Experiment', 'x', { roster: ['a', 'a'], shippedSuite: 'smoke' }), 'Duplicate value'],
  ])('a spec, saying $1', async ([refused, message], { expect }) => {
    await expect(apply(refused, '--dry-run=server')).rejects.toThrow(message);
  });

  test('none of the examples', async ({ expect }) => {
    expect(await kubectl('apply', '--dry-run=server', '-f', 'examples')).toContain('player.meerkat.bench/sol');
    const inManual = example('docs/operations.md', 'kind: Match');
    const created = await run('kubectl', ['create', '--dry-run=server', '-f', '-'], inManual);
    expect(created).toContain('created');
  });

  test('a change to a seat, but not the same seat without the defaults that version 0.1 stored', async ({ expect }) => {
    const withSeat = (seat) => ({ ...match({ scenario: 'unknown', seats: [{ challenger: 'x', ...seat }] }, 'stored') });
    const defuser = { communicationStyle: 'sync', includeManual: true, feedbackAfterAction: true, allowMagic: false };
    await apply(withSeat({ isolation: 'external', protocols: { defuser: { ...defuser, allowLottery: false } } }));
    await apply(withSeat({}));
    for (const change of [
      { challenger: 'y' },
      { driver: { policy: 'idle' } },
      { isolation: 'process' },
      { protocols: { expert: {} } },
      { protocols: { defuser: { allowMagic: true } } },
    ]) {
      await expect(apply(withSeat(change))).rejects.toThrow(/spec.seats: .*it cannot change/);
    }
    await kubectl('delete', 'match', 'stored');
  });

  const as = (account, ...args) => kubectl('--as', `system:serviceaccount:${NAMESPACE}:meerkat-${account}`, ...args);
  const binding = ['create', 'rolebinding', 'x', '--user=x', '--clusterrole=meerkat-tenant', '--namespace=default'];
  test.for([
    [['get', 'secrets', '--namespace=kube-system'], 'forbidden'],
    [['create', 'namespace', 'meerkat-unlabelled', '--dry-run=server'], 'only on the restricted namespaces'],
    [['delete', 'namespace', NAMESPACE, '--dry-run=server'], 'only on the restricted namespaces'],
    [[...binding, '--dry-run=server'], 'only on the restricted namespaces'],
  ])('the operator: %j', async ([args, message], { expect }) => {
    await expect(as('operator', ...args)).rejects.toThrow(message);
  });

  test('the API a Match with a driver', async ({ expect }) => {
    const args = ['create', '--dry-run=server', '--as', `system:serviceaccount:${NAMESPACE}:meerkat-api`, '-f', '-'];
    const withDriver = JSON.stringify(seated({ driver: { policy: 'idle' } }));
    await expect(run('kubectl', args, withDriver)).rejects.toThrow('may not name a driver');
  });
});

describe.concurrent("a Match's conditions name", () => {
  test('an unknown scenario', async ({ expect }) => {
    await apply(match({ scenario: 'arena-shirt' }, 'misspelt'));
    await expect
      .poll(() => statusOf('misspelt'))
      .toMatchObject({
        phase: 'Failed',
        done: true,
        error: expect.stringContaining('choose one of arena, arena-short'),
      });
    await expect(apply(match({}, 'misspelt'))).rejects.toThrow(/spec.scenario: .*it cannot change/);
    await kubectl('delete', 'match', 'misspelt');
  });

  test('a full volume, after which the match goes on', async ({ expect }) => {
    await apply(match({ seats: [{ challenger: 'remote' }] }, 'cramped'));
    await expect.poll(() => reasonOf('cramped')).toBe('Running');
    const { id } = await statusOf('cramped');
    // The next turn's record is written to a device that is always full. test/faults/full-disk fills a real volume.
    const draft = `${directoryOf(id).recordPath(2)}.draft`;
    await symlink('/dev/full', draft);
    const seat = (await connectApi()).seat((await seatSecret(id, 0)).MEERKAT_TOKEN);
    const ending = seat.move({ actions: [{ type: 'end_turn' }] });
    await expect
      .poll(() => conditionOf('cramped', 'Ready'))
      .toMatchObject({ reason: 'VolumeUnwritable', message: expect.stringContaining('make room') });
    await rm(draft);
    await ending;
    await expect.poll(() => statusOf('cramped')).toMatchObject({ phase: 'Running', turn: 2 });
    await kubectl('delete', 'match', 'cramped');
  });

  test('a missing Player, then its Secret, then a bad image; and no seat is lost to them', async ({ expect }) => {
    const reason = async () => (await conditionOf('hindered', 'Ready'))?.reason;
    const seats = [
      { challenger: 'late', driver: { player: 'late' } },
      { challenger: 'absent', driver: { image: 'localhost/absent:1' } },
    ];
    await apply(match({ seats }, 'hindered'));
    await expect.poll(reason).toBe('PlayerMissing');
    const spec = { policy: 'idle', credentials: 'late-key', capabilities: { playerName: 'late' } };
    await apply(resource('Player', 'late', spec));
    await expect.poll(reason).toBe('SecretMissing');
    await apply(secret('late-key', { KEY: 'k' }, { forDrivers: false }));
    await expect.poll(reason).toBe('SecretNotForDrivers');
    expect(await matchPod((await statusOf('hindered')).id)).toBeUndefined();

    await apply(secret('late-key', { KEY: 'k' }));
    await expect.poll(() => statusOf('hindered')).toMatchObject({ phase: 'Running', paused: true });
    await expect
      .poll(() => conditionOf('hindered', 'Ready'))
      .toMatchObject({
        status: 'False',
        reason: 'ImageUnavailable',
        message: expect.stringContaining('localhost/absent:1'),
      });
    await kubectl('delete', 'match/hindered', 'player/late');
  });
});
