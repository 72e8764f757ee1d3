import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { zstdCompressSync } from 'node:zlib';
import { EngineConsole } from '../../engine-image/freeciv/console.ts';
import { localEngines } from '../../engine-image/freeciv/process.ts';
import { startMatch } from './barrier.ts';

/** Short forms for scripts: seats are numbers, and things go by their names in the ruleset. */
const PRELUDE = `
function P(seat) return find.player(seat) end
function T(x, y) return find.tile(x, y) end
function unit(seat, type, x, y, home) return edit.create_unit(P(seat), T(x, y), find.unit_type(type), 0, home, -1) end
function city(seat, name, x, y) edit.create_city(P(seat), T(x, y), name) return T(x, y):city() end
function tech(seat, ...) for _, name in ipairs({...}) do edit.give_tech(P(seat), find.tech_type(name), 0, false, "script") end end
function gold(seat, amount) edit.change_gold(P(seat), amount) end
function extra(name, x, y) edit.create_extra(T(x, y), name) end
function clear(seat) local all = {} for u in P(seat):units_iterate() do all[#all + 1] = u end for _, u in ipairs(all) do edit.unit_kill(u, "editor", nil) end end
`;

/** Has the engine load a save, run a Lua script on it and save it again. */
async function editWithLua(save, lua) {
  const console = new EngineConsole(await localEngines()());
  try {
    await console.load(save);
    await writeFile(join(await console.home, 'stage.lua'), `${PRELUDE}\n${lua}\nlog.normal("staged well")\n`);
    await console.run('start');
    const output = await console.run('lua file stage.lua');
    if (!output.includes('staged well')) throw new Error(`the staging script failed:\n${output}`);
    return await console.save();
  } finally {
    console.close();
  }
}

/**
 * Starts a match on turn 1 of a world that the engine's Lua has edited. `lua` may be a function of the
 * untouched world's MapView. `editSave` then changes the save's text, for what Lua cannot set.
 */
export async function stageMatch(
  lua,
  { seats = undefined, turns = undefined, turnDeadlineSeconds = undefined, editSave = (text) => text, ...world } = {},
) {
  const source = await startMatch(world);
  await source.kill('SIGTERM');
  const { directory, dataDirectory } = source;
  const script = typeof lua === 'function' ? lua((await directory.views(1)).world) : lua;
  const edited = editSave(String(await editWithLua(await directory.save(1), script)));
  await writeFile(directory.savePath(1), zstdCompressSync(edited));
  const match = await startMatch(
    { resume: { match: source.id, turn: 1 }, seats, turns, turnDeadlineSeconds },
    { dataDirectory },
  );
  const stop = match.stop;
  match.stop = () => stop().then(source.stop);
  return match;
}
