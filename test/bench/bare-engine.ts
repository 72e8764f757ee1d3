// The engine with nothing of meerkat around it: the yardstick for every speed target.
import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { SEATS } from '../../core/seats.ts';
import { EngineConsole } from '../../engine-image/freeciv/console.ts';
import { localEngines, removeHome, START_SCRIPT } from '../../engine-image/freeciv/process.ts';
import { engineSettings, setCommands } from '../../engine-image/freeciv/settings.ts';

async function timeEngine(script, until) {
  const engines = localEngines();
  const home = engines.makeHome();
  await writeFile(join(home, START_SCRIPT), `${script.join('\n')}\n`);
  const started = performance.now();
  const terminal = await engines.launch(home, { fromSave: false });
  const console = new EngineConsole(terminal);
  await until(console, terminal);
  const elapsed = performance.now() - started;
  console.close();
  removeHome(home);
  return elapsed;
}

/** Milliseconds for six `hard` AIs to play a scenario through, saving each turn, with no client. */
export function bareAutogame(scenario, seed) {
  const settings = setCommands({
    ...engineSettings(scenario, seed, scenario.turns),
    aifill: '6',
    compresstype: 'LIBZ',
  });
  const script = [...settings, 'set autosaves TURN|GAMEOVER', 'set compress 1', 'set timeout -1', 'hard', 'start'];
  return timeEngine(script, (_console, terminal) => once(terminal, 'close'));
}

/** Milliseconds from spawning the engine to an open turn 1, with no client. */
export function bareStart(scenario, seed) {
  const players = SEATS.flatMap((seat) => [`create Agent${seat}`, `aitoggle Agent${seat}`]);
  return timeEngine([...setCommands(engineSettings(scenario, seed, scenario.turns)), ...players], async (console) => {
    await console.outputUntil(/Now accepting/);
    await console.run('start');
  });
}
