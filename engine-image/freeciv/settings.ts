import { isOurSetting, type Settings } from '../../match/formats/engine-settings.ts';
import type { Scenario } from '../../match/scenario.ts';
import { playerName, SEATS } from '../../seat/seats.ts';
import { Unplayable } from './errors.ts';

/** Settings are read from a match directory, which anyone may have written, so one that could hold a command is refused. */
export function setCommands(settings: Settings): string[] {
  return Object.entries(settings).map(([name, value]) => {
    if (!isOurSetting(name) || !/^\w*$/.test(value)) {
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
