import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cp, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { nodeArguments } from '../../lib/package.ts';
import { MatchDirectory } from '../../match/directory.ts';
import { FRAMES_PER_SECOND } from '../../match/recap/media.ts';
import { filmsOf } from '../../render/films.ts';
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
  const output = execFileSync(process.execPath, ['--import', REPORT_PEAK, ...nodeArguments('render', directory.root)]);
  return Number(String(output).trim().split('\n').at(-1)) / 1024;
}

const framesOf = (folder, viewer) => join(folder, `${viewer}-%04d.png`);

/** What ffmpeg alone is given: the videos' frames as they are painted, in unfiltered PNG, which is quick to read. */
async function writeFrames(directory, folder) {
  const recap = JSON.parse(await readFile(directory.recapPath()));
  for (const { viewer, raster, paint } of filmsOf(directory, recap, await directory.views(1))) {
    const input = ['-f', 'rawvideo', '-pix_fmt', 'rgba', '-s', `${raster.width}x${raster.height}`, '-i', '-'];
    const output = ['-pix_fmt', 'rgb24', '-pred', 'none', '-compression_level', '1', framesOf(folder, viewer)];
    const encoder = spawn('ffmpeg', ['-v', 'error', ...input, ...output]);
    for (const entry of recap.history) {
      const { world, seats } = await directory.views(entry.turn);
      await paint(seats[viewer] ?? world, entry);
      await new Promise((resolve) => encoder.stdin.write(raster.bytes, resolve));
    }
    encoder.stdin.end();
    await once(encoder, 'exit');
  }
}

function encodeFrames(folder) {
  for (const viewer of [null, ...SEATS]) {
    const input = ['-r', `${FRAMES_PER_SECOND}`, '-i', framesOf(folder, viewer)];
    const encoding = ['-c:v', 'libx264', '-preset', 'veryfast', '-pix_fmt', 'yuv420p'];
    execFileSync('ffmpeg', ['-v', 'error', '-y', ...input, ...encoding, join(folder, 'alone.mp4')]);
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

const megabytes = (folder) => Number.parseInt(execFileSync('du', ['-sk', folder]), 10) / 1024;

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

    let peak = render(directory);
    await writeFrames(directory, data);
    const rounds = Array.from({ length: ROUNDS }, () => ({
      ours: seconds(() => (peak = render(directory))),
      alone: seconds(() => encodeFrames(data)),
    }));
    const [ours, alone] = ['ours', 'alone'].map((side) => Math.min(...rounds.map((round) => round[side])));
    const longerPeak = render(await lengthened(directory, join(data, 'longer'), 4));
    return [
      { name: 'render a 120-turn arena', value: ours, unit: 's' },
      { name: 'ffmpeg alone on its frames, veryfast', value: alone, unit: 's' },
      { name: 'render / ffmpeg alone', value: ours / alone, unit: 'x', target: { atMost: 2 } },
      { name: "the renderer's peak memory, without ffmpeg's", value: peak, unit: 'MB' },
      { name: 'peak memory with four times the turns', value: longerPeak / peak, unit: 'x', target: { atMost: 1.2 } },
      { name: 'the match on disk', value: megabytes(directory.root), unit: 'MB', target: { atMost: 30 } },
      { name: '  its frames and saves', value: megabytes(directory.path('saves')), unit: 'MB' },
      { name: '  its videos', value: megabytes(directory.path('media')), unit: 'MB' },
    ];
  } finally {
    await rm(data, { recursive: true, force: true });
  }
}
