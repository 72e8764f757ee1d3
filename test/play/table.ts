import { afterAll, beforeAll, expect } from 'vitest';
import { observationSchema } from '../../seat/observation.ts';
import { SEATS } from '../../seat/seats.ts';
import { stageMatch } from '../support/staged.ts';

// Lines of a staging script.
const lua = (name, ...values) => `${name}(${values.map((value) => JSON.stringify(value)).join(', ')})`;
export const city = (seat, name, x, y) => lua('city', seat, name, x, y);
export const tech = (seat, ...names) => lua('tech', seat, ...names);
export const gold = (seat, amount) => lua('gold', seat, amount);
export const extra = (name, x, y) => lua('extra', name, x, y);
export const terrain = (name, x, y) => `edit.change_terrain(T(${x}, ${y}), find.terrain("${name}"))`;
export const unit = (seat, type, x, y, { veteran = 0, home = undefined } = {}) =>
  `edit.create_unit(P(${seat}), T(${x}, ${y}), find.unit_type("${type}"), ${veteran}, ${home ? `T(${home}):city()` : 'nil'}, -1)`;
/** For `editSave`: every seat has this government. */
export const governedBy = (name) => (save) =>
  save.replaceAll('government_name="Despotism"', `government_name="${name}"`);
export const times = (count, line) => Array(count).fill(line).join('\n');

/** Bare grassland, with ocean from y 20 down and no unit but one for each seat in the far north to keep it alive. */
const BLANK_WORLD = `
for seat = 0, 5 do clear(seat) end
for tile in whole_map_iterate() do
  for _, name in ipairs({"Glacier", tile.y < 20 and "Grassland" or "Ocean"}) do edit.change_terrain(tile, find.terrain(name)) end
  for _, name in ipairs({"River", "Resources", "Fish", "Whales"}) do edit.remove_extra(tile, name) end
end
for seat = 2, 5 do unit(seat, "Workers", 4 * seat + 6, 0) end`;

export const stageBlank = (lines, options = {}) => stageMatch([BLANK_WORLD, ...lines].join('\n'), options);

/** One seat as its player has it. Every observation is checked against the schema. */
export function seatOf(table, seat) {
  const get = (path, query = {}) => table.match.ok(seat, `/${path}?${new URLSearchParams(query)}`);
  const see = async () => observationSchema.strict().parse(await get('observe'));
  return {
    get,
    see,
    text: (path, query) => get(path, { ...query, format: 'text' }),
    unit: async (type, x, y) =>
      (await see()).units.find((unit) => unit.type === type && (x === undefined || (unit.x === x && unit.y === y))),
    unitById: async (id) => (await see()).units.find((unit) => unit.id === id),
    city: async (name) => (await see()).cities.find((city) => city.name === name),
    warnings: async (kind) => (await see()).attention.filter((warning) => warning.kind === kind),
    rival: async (other) => (await see()).rivals.find((rival) => rival.seat === other),
    /** Expects each action to be taken, and gives the last result. */
    async does(...actions) {
      const { results } = await table.match.move(seat, ...actions);
      expect(results.flatMap(({ ok, error }, index) => (ok ? [] : [{ error, action: actions[index] }]))).toEqual([]);
      return results.at(-1);
    },
    /** Expects a refusal, and gives its words. */
    async cannot(action, code = expect.any(String)) {
      const result = await table.match.act(seat, action);
      expect(result, JSON.stringify(result)).toMatchObject({ ok: false, code });
      return result.error;
    },
  };
}

/** One staged match for the tests of a suite, which play it in order. */
export function stagedTable(lines, options = {}) {
  const table = {
    nextTurn: (count) => table.match.endTurns(count),
    /** Has a seat's actions take effect, which in a sealed match ends the turn. Gives what came of the last. */
    async carryOut(seat, ...actions) {
      const result = await seat.does(...actions);
      if (options.turnMode !== 'sealed') return result;
      await table.nextTurn();
      const { outcomes } = await seat.see();
      expect(outcomes.filter(({ ok }) => !ok)).toEqual([]);
      return outcomes.at(-1);
    },
  };
  table.seats = SEATS.map((seat) => seatOf(table, seat));
  beforeAll(async () => {
    table.match = await stageBlank(lines, options);
  });
  afterAll(() => table.match?.stop());
  return table;
}
