// docs/study.md, as it is written, on stand-ins of different skill.
import { readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { MatchArchive } from '../../experiments/archive.ts';
import { example, shell } from '../docs/examples.ts';
import { startProviders } from '../support/providers/index.ts';
import { scratchDirectory } from '../support/server.ts';
import { gradedModels } from './stand-ins.ts';

const PAGE = 'docs/study.md';
const pilot = example(PAGE, 'kind: Experiment', { 'scenario: arena-short': 'scenario: arena-short\n    turns: 12' });
let place, providers, duckdb;

beforeAll(async () => {
  const cwd = await scratchDirectory();
  providers = await startProviders({ reply: gradedModels });
  place = { cwd, env: { ...providers.env, MEERKAT_DATA: join(cwd, 'data') } };
  duckdb = await (await DuckDBInstance.create()).connect();
});
afterAll(async () => {
  duckdb.closeSync();
  await providers.close();
  await rm(place.cwd, { recursive: true });
});

const save = (text) => writeFile(join(place.cwd, 'study.yaml'), text);
const plan = async () => JSON.parse((await shell('meerkat plan study.yaml --json', place)).stdout);
const planAndRun = () => shell(example(PAGE, 'meerkat plan'), place);
const query = async (sql) =>
  (await duckdb.runAndReadAll(sql.replaceAll("'tables/", `'${place.cwd}/tables/`))).getRowObjectsJS();
const billOf = (model) => providers.bill((request) => request.model === model && !request.isCheck);

test('a study is priced, piloted and grown, and its forecast is within 20% of its bill', {
  timeout: 900_000,
}, async () => {
  await save(pilot.replace('spendingCapUsd: 500', 'spendingCapUsd: 1'));
  const first = await plan();
  expect(first).toMatchObject({ reused: 0, new: 6, players: [{ basis: 'curves' }, { basis: 'curves' }] });
  expect(first.warnings).toContainEqual(expect.stringContaining('spendingCapUsd ($1.00) is too low'));
  await save(pilot);
  await planAndRun();
  const paid = { sol: billOf('sol'), luna: billOf('luna') };
  expect(paid.sol + paid.luna).toBeGreaterThan(first.costUsd.low);
  expect(paid.sol + paid.luna).toBeLessThan(first.costUsd.high);

  const grown = pilot.replace(/ +seeds:.*\n.*\n/, example(PAGE, 'roster: [sol, luna, terra]'));
  await save(grown.replace('turns: 12', 'turns: 13'));
  await expect(shell('meerkat run study.yaml', place)).rejects.toThrow('6 paid matches cannot be reused');
  await save(grown);
  await writeFile(join(place.cwd, 'terra.yaml'), grown.split('---\n').at(-1));
  await shell('meerkat check terra.yaml', place);
  const { players } = await plan();
  const { stdout } = await planAndRun();
  expect(stdout).toContain(example(PAGE, 'reused'));
  for (const model of ['sol', 'luna']) {
    const { basis, costUsd } = players.find(({ player }) => player === model);
    expect(basis).toBe('matches');
    expect(Math.abs(costUsd.expected / (billOf(model) - paid[model]) - 1)).toBeLessThan(0.2);
  }
  const { basis, costUsd } = players.find(({ player }) => player === 'terra');
  expect([basis, costUsd.low < billOf('terra'), billOf('terra') < costUsd.high]).toEqual(['check', true, true]);
  expect(await plan()).toMatchObject({ reused: 36, new: 0, costUsd: { high: 0 } });
});

test("its tables answer the page's questions", async () => {
  const { stdout } = await shell(example(PAGE, 'meerkat tables'), place);
  expect(stdout).toMatch(/A rating of 0 is terra.*commonest refusals.*sol against luna, on 5 shared seeds/s);
  const answer = (words) => query(example(PAGE, words));
  expect((await answer('Who is best?')).map(({ entry }) => entry)).toEqual(['sol', 'luna', 'terra']);
  const onTurn5 = (await answer('Why did the worst')).filter(({ turn }) => turn === 5);
  expect(onTurn5.at(-1)).toMatchObject({ entry: 'terra', cities: 0, idle_units: 5 });
  const betrayers = await answer('Who broke treaties?');
  expect(betrayers.map(({ player }) => player)).toEqual(['luna']);
  expect((await answer('What does a rating point'))[0].usd_per_point).toBeGreaterThan(0);

  const [{ entries }] = JSON.parse((await shell('meerkat ratings --json', place)).stdout);
  const luna = entries.find(({ label }) => label === 'luna');
  expect(luna.style.treatiesBroken * luna.matches).toBeCloseTo(Number(betrayers[0].broken));
  const [{ match, seat }] = await query("SELECT match, seat FROM 'tables/seats.parquet' WHERE entry = 'terra'");
  const forked = await shell(example(PAGE, 'meerkat fork', { MATCH: match, SEAT: seat }), place);
  expect(forked.stdout).toMatch(/Score: \+\d/);
});

test("their sums are the scoreboards' and the provider's", async () => {
  const stored = await new MatchArchive(place.env.MEERKAT_DATA).matches();
  const expected = stored.flatMap(({ manifest, scoreboard }) =>
    scoreboard.rank
      .toSorted((a, b) => a.seat - b.seat)
      .map(({ seat, score, actions, illegal, reported }) => {
        const { calls = 0, costUsd = 0 } = reported?.defuser ?? {};
        const cost = expect.closeTo(costUsd, 8);
        return { match: manifest.id, seat, score, actions, illegal, calls, cost, turn_cost: cost };
      }),
  );
  const summed = await query(`
    SELECT match, seat, t.score, coalesce(a.actions, 0) AS actions, coalesce(a.illegal, 0) AS illegal,
           coalesce(c.calls, 0) AS calls, coalesce(cost, 0) AS cost, coalesce(turn_cost, 0) AS turn_cost
    FROM (SELECT match, seat, sum(cost_usd) AS turn_cost,
                 arg_max(score_citizens + score_technologies + score_wonders + score_units, turn) AS score
          FROM 'tables/seat_turns.parquet' GROUP BY ALL) t
    LEFT JOIN (SELECT match, seat, count_if(counted)::INT AS actions, count_if(illegal)::INT AS illegal
               FROM 'tables/actions.parquet' GROUP BY ALL) a USING (match, seat)
    LEFT JOIN (SELECT match, seat, count(*)::INT AS calls, sum(cost_usd) AS cost
               FROM 'tables/calls.parquet' GROUP BY ALL) c USING (match, seat)
    ORDER BY match, seat`);
  expect(summed).toEqual(expected);
  expect(expected.some(({ illegal }) => illegal > 0)).toBe(true);
  expect(await query("FROM 'tables/actions.parquet' WHERE ok = (code IS NOT NULL) OR type IS NULL")).toEqual([]);
});

test('text is as it was written in Parquet, and stays text in CSV', async () => {
  const written = '=1+1, "hello"\nall';
  expect(await query("SELECT DISTINCT text FROM 'tables/messages.parquet'")).toEqual([{ text: written }]);
  await shell('meerkat tables autumn --out tables --csv', place);
  expect(await query("SELECT DISTINCT text FROM 'tables/messages.csv'")).toEqual([{ text: `'${written}` }]);
  expect(await readFile(join(place.cwd, 'tables', 'seat_turns.csv'), 'utf8')).toContain(',false,-4000,');
});
