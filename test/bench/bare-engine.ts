// The engine with nothing of meerkat around it: the yardstick for every speed target.

import { EngineConsole } from '../../engine-image/freeciv/console.ts';
import { localEngines } from '../../engine-image/freeciv/process.ts';
import { setCommands } from '../../engine-image/freeciv/settings.ts';
import { engineSettings } from '../../match/formats/engine-settings.ts';
import { SEATS } from '../../seat/seats.ts';

async function timeEngine(script, until) {
  const started = performance.now();
  const console = new EngineConsole(await localEngines()());
  await console.runScript(script);
  await until(console);
  const elapsed = performance.now() - started;
  console.close();
  return elapsed;
}

/** Milliseconds for six `hard` AIs to play a scenario through, saving each turn, with no client. */
export function bareAutogame(scenario, seed) {
  const settings = setCommands({
    ...engineSettings({ scenario, seed, turns: scenario.turns }),
    aifill: '6',
    compresstype: 'LIBZ',
  });
  const script = [...settings, 'set autosaves TURN|GAMEOVER', 'set compress 1', 'set timeout -1', 'hard'];
  // The engine reads no command while it plays, and exits at the end.
  return timeEngine(script, (console) =>
    console.run('start').then(
      () => Promise.reject(new Error('the game did not run')),
      () => {},
    ),
  );
}

/** Milliseconds from spawning the engine to an open turn 1, with no client. */
export function bareStart(scenario, seed) {
  const players = SEATS.flatMap((seat) => [`create Agent${seat}`, `aitoggle Agent${seat}`]);
  return timeEngine(
    [...setCommands(engineSettings({ scenario, seed, turns: scenario.turns })), ...players],
    (console) => console.run('start'),
  );
}
