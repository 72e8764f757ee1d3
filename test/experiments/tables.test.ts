import { execFileSync } from 'node:child_process';
import { readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { expect, onTestFinished, test } from 'vitest';
import { TABLES } from '../../experiments/tables/columns.ts';
import { packagePath } from '../../lib/package.ts';
import { meerkat, scratchDirectory } from '../support/server.ts';

test('docs/tables.md lists every column as it is defined', async () => {
  const page = packagePath('docs/tables.md');
  const [introduction] = (await readFile(page, 'utf8')).split(/^## /m);
  const sections = Object.entries(TABLES).map(([table, columns]) => {
    const rows = Object.entries(columns).map(([name, [type, meaning]]) => `| \`${name}\` | ${type} | ${meaning} |\n`);
    return `## ${table}\n\n| Column | Type | Meaning |\n|---|---|---|\n${rows.join('')}`;
  });
  await expect(introduction + sections.join('\n')).toMatchFileSnapshot(page);
});

test('a match of format 1 gets what a replay can give, and a damaged one is left out', async () => {
  const root = await scratchDirectory();
  onTestFinished(() => rm(root, { recursive: true }));
  execFileSync('tar', ['-xzf', packagePath('test/stored/format-1.tar.gz'), '--no-same-owner', '-C', root]);
  const tables = (name) => meerkat(['tables', name, '--out', root, '--data', join(root, 'data')]);
  expect((await tables('nonesuch')).stderr).toContain('choose from');
  expect(await tables('halfway')).toMatchObject({ code: 0, stdout: expect.stringContaining('1 unfinished match') });

  const duckdb = await (await DuckDBInstance.create()).connect();
  onTestFinished(() => duckdb.closeSync());
  const row = async (columns, table) =>
    (await duckdb.runAndReadAll(`SELECT ${columns} FROM '${root}/${table}.parquet'`)).getRowsJS()[0];
  const [rows, withGovernment] = await row('count(*), count(government)', 'seat_turns');
  expect([rows, withGovernment]).toEqual([48n, 48n]);
  const [actions] = await row('sum(actions)', 'seats');
  expect(actions).toBeGreaterThan(0);
  expect(await row('count_if(counted), count(type)', 'actions')).toEqual([actions, 0n]);
  expect(await row('count(*)', 'calls')).toEqual([0n]);

  const [match] = await row('match', 'matches');
  await writeFile(join(root, 'data', 'matches', match, 'match.json'), '');
  expect(await tables('halfway')).toMatchObject({ code: 0, stdout: expect.stringContaining('1 damaged match') });
  expect(await row('count(*)', 'matches')).toEqual([1n]);
});
