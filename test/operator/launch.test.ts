import { expect, test } from 'vitest';
import { resolve } from '../../match/resolve.ts';
import { BUILT_IN_SCENARIOS } from '../../match/scenario.ts';
import { resolveLaunch } from '../../operator/match/launch.ts';
import { requestedMatch } from '../../operator/objects/requested-match.ts';

const installation = { config: { image: 'meerkat:1' }, scenarios: BUILT_IN_SCENARIOS };
const launchOf = (spec) => resolveLaunch(installation, { metadata: { uid: 'one' }, spec });

test("a spec reaches the barrier whole, even where it differs from the installation's scenario", async () => {
  const defuser = { name: 'sol', fingerprint: 'f', identity: {}, capabilities: { thinking: 'inner-monologue' } };
  const spec = await resolve({
    scenario: { ...BUILT_IN_SCENARIOS[1], turns: 12, chat: false },
    seats: [{ challenger: 'sol', isolation: 'process', players: { defuser }, protocols: { expert: {} } }],
    seed: 7,
    turns: 9,
    turnDeadlineSeconds: 5,
    outageGraceSeconds: 6,
    experiment: 'spring',
    trial: { planned: 'key', attempt: 2, suite: { name: 'solo', revision: 1, digest: 'd' } },
  });
  expect(await launchOf(requestedMatch('name', spec).spec)).toEqual({ image: 'meerkat:1', spec, tenants: [] });
});

test('each played role gets a namespace, and a seat counts as isolated only if all its roles run in one', async () => {
  const driver = { policy: 'idle' };
  const team = { protocols: { expert: {} }, driver };
  const seats = [{ driver }, { ...team, expertDriver: driver }, team, {}, { challenger: 'AI-Anchor' }];
  const { spec, tenants } = await launchOf({
    scenario: 'Arena',
    seats: seats.map((seat) => ({ challenger: 'x', ...seat })),
  });
  expect(spec.seats.map(({ isolation }) => isolation).join(' ')).toBe(
    'namespace namespace external external external external',
  );
  expect(tenants.map(({ namespace }) => namespace.slice(25)).join(' ')).toBe(
    '0-defuser 1-defuser 1-expert 2-defuser 2-expert 3-defuser',
  );
});
