import { execFileSync } from 'node:child_process';
import { cp, readdir, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { PROGRAM } from '../../lib/package.ts';
import { MatchDirectory } from '../../match/directory.ts';
import { FRAMES_PER_SECOND, frameName } from '../../match/recap/media.ts';
import { SEATS } from '../../seat/seats.ts';
import { meerkat, scratchDirectory } from '../support/server.ts';

const ROUNDS = 3;
const REPORT_PEAK = 'data:text/javascript,process.on("exit",()=>console.log(process.resourceUsage().maxRSS))';

function seconds(work) {
  const start = performance.now();
  work();
  return (performance.now() - start) / 1000;
}

/** Gives the renderer's peak memory in MB. */
function render(directory) {
  const output = execFileSync(process.execPath, ['--import', REPORT_PEAK, PROGRAM, 'render', directory.root]);
  return Number(String(output).trim().split('\n').at(-1)) / 1024;
}

function encodeFrames(directory, output) {
  for (const viewer of [null, ...SEATS]) {
    const frames = directory.path('saves', frameName(viewer, 0).replace('T0000', 'T%04d'));
    const encoding = ['-c:v', 'libx264', '-preset', 'veryfast', '-pix_fmt', 'yuv420p'];
    execFileSync('ffmpeg', ['-v', 'error', '-y', '-r', `${FRAMES_PER_SECOND}`, '-i', frames, ...encoding, output]);
  }
}

/** The same match with its turns played `times` over. */
async function lengthened(directory, root, times) {
  const longer = new MatchDirectory(root);
  await cp(directory.root, root, { recursive: true, filter: (path) => !path.endsWith('.png') });
  const turns = (await directory.recordedTurns()).length;
  for (let turn = turns + 1; turn <= turns * times; turn++) {
    const source = ((turn - 1) % turns) + 1;
    await cp(directory.viewsPath(source), longer.viewsPath(turn));
    await writeFile(longer.recordPath(turn), JSON.stringify({ ...(await directory.record(source)), turn }));
  }
  return longer;
}

async function megabytes(folder) {
  const files = await Promise.all((await readdir(folder)).map((name) => stat(join(folder, name))));
  return files.reduce((sum, { size }) => sum + size, 0) / 2 ** 20;
}

export default async function () {
  const data = await scratchDirectory();
  try {
    const played = await meerkat([
      'play',
      '--scenario',
      'arena',
      '--seed',
      '42',
      '--no-render',
      '--json',
      '--data',
      data,
    ]);
    if (played.code !== 0) throw new Error(played.stderr);
    const directory = MatchDirectory.of(data, JSON.parse(played.stdout).match);

    let peak;
    const rounds = Array.from({ length: ROUNDS }, () => ({
      ours: seconds(() => (peak = render(directory))),
      alone: seconds(() => encodeFrames(directory, join(data, 'alone.mp4'))),
    }));
    const [ours, alone] = ['ours', 'alone'].map((side) => Math.min(...rounds.map((round) => round[side])));
    const longerPeak = render(await lengthened(directory, join(data, 'longer'), 4));
    return [
      { name: 'render a 120-turn arena', value: ours, unit: 's' },
      { name: 'ffmpeg alone on its frames, veryfast', value: alone, unit: 's' },
      { name: 'render / ffmpeg alone', value: ours / alone, unit: 'x', target: { atMost: 2 } },
      { name: "the renderer's peak memory, without ffmpeg's", value: peak, unit: 'MB' },
      { name: 'peak memory with four times the turns', value: longerPeak / peak, unit: 'x', target: { atMost: 1.2 } },
      { name: 'frames and saves on disk', value: await megabytes(directory.path('saves')), unit: 'MB' },
      { name: 'videos on disk', value: await megabytes(directory.path('media')), unit: 'MB' },
    ];
  } finally {
    await rm(data, { recursive: true, force: true });
  }
}
