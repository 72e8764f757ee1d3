import { array, assert, integer, property, record } from 'fast-check';
import { describe, expect, test } from 'vitest';
import { linkedGroups } from '../../experiments/linked.ts';
import { requestOf } from '../../experiments/matching/request.ts';
import { planExperiment } from '../../experiments/planning/history.ts';
import { rolesOf } from '../../experiments/planning/plan.ts';
import { playerRecord } from '../../match/profile/fingerprint.ts';
import { BUILT_IN_SCENARIOS } from '../../match/scenario.ts';
import { SEATS } from '../../seat/seats.ts';
import { experiment, numbered, profile, recordOf, storedMatch } from './fixtures.ts';

const planAfter = (matches, fields, scenarios = BUILT_IN_SCENARIOS) =>
  planExperiment(experiment(fields), scenarios, { matches, damaged: [] });

const SCORES = { strong: 9, twin: 4, other: 4 };

/** The archive after so many more of the plan's matches have finished. */
function play(matches, fields, count = Infinity) {
  const { plan, unfinished } = planAfter(matches, fields);
  const { spec, profiles } = experiment(fields);
  const known = new Map(profiles.map((one) => [one.metadata.name, playerRecord(one)]));
  const played = unfinished.slice(0, count).map((match) => {
    const serviceOf = (name) => ({ player: known.get(name) ?? recordOf(name), isolation: 'process' });
    const roles = rolesOf(plan, match).map((role) => ({ ...role, service: serviceOf(role.player) }));
    const request = requestOf(plan, spec, { experiment: 'trial', match, attempt: 1, roles });
    const scored = request.seats.map(({ challenger }) => ({ name: challenger, score: SCORES[challenger] ?? 0 }));
    return storedMatch(scored, { ...request, turns: request.scenario.turns, digest: plan.conditions });
  });
  return [...matches, ...played];
}

const counts = ({ plan, reused }) => [reused.size, plan.matches.length - reused.size];
const study = (players, seeds) => ({ roster: numbered(players, 'p'), suite: { seeds } });

describe('an edited experiment keeps every finished match', () => {
  const done = play([], study(8, [11, 12, 13, 14, 15]));

  test.each([
    ['nothing', study(8, [11, 12, 13, 14, 15]), 0],
    ['a seed that sorts first', study(8, [1, 11, 12, 13, 14, 15]), 8],
    ['a player, who needs each start once on each seed', study(9, [11, 12, 13, 14, 15]), 30],
    ['five players, who share their matches', study(13, [11, 12, 13, 14, 15]), 30],
    ['seven players, linked by one of the old', study(15, [11, 12, 13, 14, 15]), 40],
    ['a player and a seed', study(9, [11, 12, 13, 14, 15, 16]), 39],
    ['a player fewer', study(7, [11, 12, 13, 14, 15]), 0],
  ])('after adding %s', (_, fields, more) => {
    const planning = planAfter(done, fields);
    expect(counts(planning)).toEqual([40, more]);
    expect(planning.loss).toBeUndefined();
  });

  test('and a newcomer meets all of the old players', () => {
    const { unfinished } = planAfter(done, study(9, [11, 12, 13, 14, 15]));
    expect(new Set(unfinished.flatMap(({ seats }) => seats)).size).toBe(9);
  });
});

test('after any edits at any moments, starts are balanced, all are linked, and a restart adds no match', async () => {
  const edit = record({
    players: integer({ min: 1, max: 14 }),
    seeds: integer({ min: 1, max: 2 }),
    played: integer({ min: 0, max: 20 }),
  });
  const holds = property(array(edit, { minLength: 2, maxLength: 4 }), (edits) => {
    let matches = [];
    for (const { players, seeds, played } of edits) {
      const fields = study(players, numbered(seeds));
      const { plan } = planAfter(matches, fields);
      expect(new Set(plan.matches.map(({ key }) => key)).size).toBe(plan.matches.length);
      for (const seed of numbered(seeds)) {
        const seatings = plan.matches.filter((match) => match.seed === seed).map(({ seats }) => seats);
        const teams = seatings.map((seats) => seats.filter((team) => team !== null));
        expect(teams.every((some) => new Set(some).size === some.length)).toBe(true);
        for (let team = 0; team < players; team++) {
          const starts = SEATS.map((seat) => seatings.filter((seats) => seats[seat] === team).length);
          expect(starts).toEqual(SEATS.map(() => Math.max(1, starts[0])));
        }
        expect(linkedGroups(teams).filter((group) => group.some((team) => team < players))).toHaveLength(1);
      }
      matches = play(matches, fields, played);
      expect(planAfter(matches, fields).plan.matches.length).toBeLessThanOrEqual(plan.matches.length);
    }
  });
  await assert(holds, { seed: 16, numRuns: 60 });
});

describe('an edit that makes paid results unusable', () => {
  const fields = { profiles: [profile('a')] };
  const done = play([], fields);
  const easier = BUILT_IN_SCENARIOS.map((scenario) => ({ ...scenario, aiLevel: 'easy' }));
  const retuned = { profiles: [profile('a', { policy: 'random' })] };

  test.each([
    ['(scenario), so 6 paid matches', { suite: { turns: 5 } }],
    ['(protocols)', { suite: { defuser: { includeManual: false } } }],
    ['(scenario)', {}, easier],
    ['a has played in trial with other capabilities', retuned],
  ])('needs a yes that is good for it alone: %s', (reason, edited, scenarios = undefined) => {
    const { loss } = planAfter(done, edited, scenarios);
    expect(loss.reason).toContain(reason);
    const confirmEdit = loss.confirmation;
    expect(planAfter(done, { ...edited, confirmEdit }, scenarios).loss).toBeUndefined();
    expect(planAfter(done, { suite: { turns: 6 }, confirmEdit }).loss).toBeDefined();
  });

  test('needs it once, and a changed player joins as a newcomer', () => {
    expect(counts(planAfter(done, retuned))).toEqual([6, 6]);
    expect(planAfter(play(done, retuned, 1), retuned).loss).toBeUndefined();
  });
});

test('with stopEarly, no more is planned once every two neighbours are settled, until a newcomer joins', () => {
  const fields = { roster: ['twin', 'strong', 'other'], suite: { seeds: numbered(20) }, stopEarly: true };
  expect(counts(planAfter(play([], fields, 35), fields))).toEqual([35, 85]);
  const done = play([], fields, 37);
  const settled = planAfter(done, fields);
  expect(counts(settled)).toEqual([37, 0]);
  expect(settled.verdict).toContain('after 6 seeds: strong > twin ≈ other');
  expect(counts(planAfter(done, { ...fields, stopEarly: false }))).toEqual([37, 83]);
  expect(planAfter(done, { ...fields, roster: [...fields.roster, 'late'] }).verdict).toBeUndefined();
});
