// One real arena of six scripted seats, stored a thousand times under different ids.
import { execFile } from 'node:child_process';
import { mkdir, readdir, readFile, rm, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { nodeArguments } from '../../lib/package.ts';
import { numbered } from '../experiments/fixtures.ts';
import { scratchDirectory } from '../support/server.ts';
import { timed, timedCommand } from './measure.ts';

const ARENAS = 1000;
const AT_EXIT = 'data:text/javascript,process.on("exit",()=>console.error(JSON.stringify(process.resourceUsage())))';

export async function tablesOfCopies(source, count) {
  const data = await scratchDirectory();
  const manifest = JSON.parse(await readFile(join(source, 'match.json'), 'utf8'));
  const shared = (await readdir(source)).filter((name) => name !== 'match.json');
  for (const id of numbered(count).map((number) => number.toString(16).padStart(16, '0'))) {
    const copy = join(data, 'matches', id);
    await mkdir(copy, { recursive: true });
    await writeFile(join(copy, 'match.json'), JSON.stringify({ ...manifest, id }));
    for (const name of shared) await symlink(join(source, name), join(copy, name));
  }
  const args = ['--import', AT_EXIT, ...nodeArguments('tables', '--out', join(data, 'tables'), '--data', data)];
  const { value, ms } = await timed(() => promisify(execFile)(process.execPath, args));
  await rm(data, { recursive: true });
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(value.stderr);
  const actions = /actions\.parquet +(\d+)/.exec(value.stdout)[1];
  return [
    {
      name: `meerkat tables: ${count} arenas, ${actions} actions`,
      value: ms / 1000,
      unit: 's',
      target: { atMost: 60 },
    },
    { name: '  its CPU time', value: (userCPUTime + systemCPUTime) / 1e6, unit: 's' },
    { name: '  its peak memory', value: maxRSS / 1024, unit: 'MB', target: { atMost: 1024 } },
  ];
}

export default async () => {
  const data = await scratchDirectory();
  const { output } = await timedCommand([
    'play',
    '--scenario',
    'arena',
    '--seed',
    '21',
    '--no-render',
    '--json',
    '--data',
    data,
  ]);
  return tablesOfCopies(join(data, 'matches', output.match), ARENAS).finally(() => rm(data, { recursive: true }));
};
