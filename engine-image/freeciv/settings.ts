import type { Scenario } from '../../match/scenario.ts';
import { playerName, SEAT_COUNT, SEATS } from '../../seat/seats.ts';
import { Unplayable } from './errors.ts';

export type Settings = Record<string, string>;

/** The same in every match. */
const FIXED: Settings = {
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

const VARYING = ['mapsize', 'size', 'xsize', 'ysize', 'landmass', 'mapseed', 'gameseed', 'endturn'];

export function engineSettings(scenario: Scenario, seed: number, turns: number): Settings {
  const { dimensions } = scenario;
  const size: Settings = dimensions
    ? { mapsize: 'XYSIZE', xsize: `${dimensions.width}`, ysize: `${dimensions.height}` }
    : { size: `${scenario.mapSize}` };
  return {
    ...FIXED,
    ...size,
    landmass: `${scenario.landPct}`,
    mapseed: `${seed}`,
    gameseed: `${seed}`,
    endturn: `${turns}`,
  };
}

/** Settings come back from a match directory, perhaps a stranger's, so none may smuggle in a command. */
export function setCommands(settings: Settings): string[] {
  return Object.entries(settings).map(([name, value]) => {
    if (!(Object.hasOwn(FIXED, name) || VARYING.includes(name)) || !/^\w*$/.test(value)) {
      throw new Unplayable(`the match has an engine setting that meerkat never makes: ${JSON.stringify(name)}`);
    }
    return `set ${name} ${value || '""'}`;
  });
}

export function startScript(settings: Settings, aiLevel: Scenario['aiLevel'], fromSave: boolean): string[] {
  const world = fromSave
    ? setCommands({ endturn: settings.endturn ?? '' })
    : [...setCommands(settings), ...SEATS.map((seat) => `create ${playerName(seat)}`)];
  return [...world, aiLevel, 'set allowtake HAhadOo'];
}
