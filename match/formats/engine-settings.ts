import { isDeepStrictEqual } from 'node:util';
import { SEAT_COUNT } from '../../seat/seats.ts';
import { DIRECTORY_FORMAT, type Manifest } from '../manifest.ts';
import type { MatchSpec } from '../spec.ts';

export type Settings = Record<string, string>;

const FORMAT_1: Settings = {
  // Six players, and turns that wait for the barrier alone.
  aifill: '0',
  maxplayers: String(SEAT_COUNT),
  minplayers: '0',
  maxconnectionsperhost: '0',
  timeout: '0',
  turnblock: 'enabled',
  phasemode: 'ALL',
  autotoggle: 'disabled',
  pingtimeout: '1800',
  nettimeout: '0',
  // Square tiles, usually on one continent.
  topology: 'WRAPX',
  generator: 'FRACTAL',
  startpos: 'ALL',
  // Only conquest and the turn limit end a match, and nothing adds a seventh player.
  victories: '',
  endspaceship: 'disabled',
  barbarians: 'DISABLED',
  animals: '0',
  huts: '0',
  civilwarsize: '1000',
  // Each of these would leak through the fog.
  revealmap: '',
  foggedborders: 'enabled',
  demography: '',
  // The barrier asks for each save, and compresses it itself.
  autosaves: '',
  compresstype: 'PLAIN',
  ec_turns: '0',
};

/** The settings that all matches of a directory format share. Add a format; never edit a released one. */
const FIXED: Record<number, Settings> = { 1: FORMAT_1, 2: FORMAT_1 };

const VARYING = ['mapsize', 'size', 'xsize', 'ysize', 'landmass', 'mapseed', 'gameseed', 'endturn'];

export const isOurSetting = (name: string): boolean =>
  VARYING.includes(name) || Object.values(FIXED).some((settings) => Object.hasOwn(settings, name));

export function engineSettings(
  { scenario, seed, turns }: Pick<MatchSpec, 'scenario' | 'seed' | 'turns'>,
  format: number = DIRECTORY_FORMAT,
): Settings {
  const { dimensions } = scenario;
  const size: Settings = dimensions
    ? { mapsize: 'XYSIZE', xsize: `${dimensions.width}`, ysize: `${dimensions.height}` }
    : { size: `${scenario.mapSize}` };
  return {
    ...FIXED[format],
    ...size,
    landmass: `${scenario.landPct}`,
    mapseed: `${seed}`,
    gameseed: `${seed}`,
    endturn: `${turns}`,
  };
}

/** Whether a match was set up as its format demands. A resumed one keeps the settings of an older source. */
export function hasOurSettings(manifest: Manifest): boolean {
  const formats = Object.keys(FIXED).map(Number);
  return formats
    .filter((format) => (manifest.resumedFrom ? format <= manifest.format : format === manifest.format))
    .some((format) => isDeepStrictEqual(manifest.settings, engineSettings(manifest, format)));
}
